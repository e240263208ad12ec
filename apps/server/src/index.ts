// The public API of belay-agent/server.
export type { Caller } from "@agent/contracts";
export { type App, type AppOptions, createApp } from "./create-app.ts";
export { type NodeHandler, toNodeHandler } from "./mounting/node-handler.ts";
export { sharedApp } from "./mounting/shared-app.ts";

// The public API of belay-agent/server.
export type { Caller } from "@agent/contracts";
export { type App, type AppOptions, createApp } from "./create-app.ts";

// The public API of belay-agent/server.
export { type App, type AppOptions, createApp } from "./create-app.ts";

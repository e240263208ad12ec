// What the command line starts. Users cannot import it.
export { drained } from "./create-app.ts";
export { listen } from "./listen.ts";
export { serveMcp } from "./stdio.ts";

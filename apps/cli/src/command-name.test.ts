import { expect, it } from "vitest";
import { commandName } from "./command-name.ts";

it.each([
  [{}, "belay"],
  [{ npm_lifecycle_event: "npx", npm_lifecycle_script: "belay" }, "npx belay"],
  [{ npm_lifecycle_event: "npx", npm_lifecycle_script: "'belay'" }, "npx belay"],
  [{ npm_lifecycle_event: "npx", npm_lifecycle_script: "'vitest'" }, "belay"],
  [{ BELAY_COMMAND: "npm start --" }, "npm start --"],
])("with %j, suggests %s", (env, name) => {
  expect(commandName(env)).toBe(name);
});

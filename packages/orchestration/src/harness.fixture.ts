// What this package's tests import: an Engine on the test kit's fakes, in the interface's shape (`runtime.start`,
// `agent`, `flow`). Its parts are in harness/.
export {
  calling,
  collect,
  gate,
  mortal,
  scriptedModel,
  takes,
  toolOf,
  transcript,
  untilAborted,
} from "@agent/test-kit";
export * from "./harness/agents.fixture.ts";
export * from "./harness/outcomes.fixture.ts";
export * from "./harness/runtime.fixture.ts";
export * from "./harness/scripts.fixture.ts";
export { askPerson, boardTools } from "./harness/tools.fixture.ts";
export { clock, fakeDispatcher, fakeStore, pass, settle, taking } from "./harness/world.fixture.ts";

// Seeded tests play a small sample by default, so that this package's tests stay quick. CI, which skips nothing, plays all.
const isThorough = process.env.BELAY_REQUIRE_SERVICES === "1";
export const propertyRuns = Number(process.env.BELAY_PROPERTY_RUNS ?? (isThorough ? 40 : 5));
export const scheduleRuns = Number(process.env.BELAY_SCHEDULES ?? (isThorough ? 1_000 : 100));

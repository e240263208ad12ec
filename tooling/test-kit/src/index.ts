export { type FakeClock, fakeClock, fakeDispatcher } from "./clock.ts";
export { type FakeAgent, fakeExecutor } from "./executor.ts";
export { fakeMemory } from "./memory.ts";
export { mortal } from "./mortal.ts";
export { seededIds, seededRandom } from "./random.ts";
export { scriptedModel } from "./scripted-model.ts";
export { fakeSecrets } from "./secrets.ts";
export { fakeStore } from "./store.ts";
export { takes, toolOf } from "./tools.ts";

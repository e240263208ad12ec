export { type ScriptedModel, type ScriptStep, scriptedModel } from "./testing/scripted-model.ts";

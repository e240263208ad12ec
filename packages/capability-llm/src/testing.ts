export { type ScriptedModel, type ScriptedReply, type ScriptStep, scriptedModel } from "./testing/scripted-model.ts";

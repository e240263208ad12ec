import { readFileSync, writeFileSync } from "node:fs";
import { BelayError, type Model, type ModelReply, type RunHandle } from "belay-agent";

export type Recording = { model: string; recordedAt: string; question: string; replies: ModelReply[] };

const file = new URL("recording.json", import.meta.url);

export function readRecording(): Recording {
  return JSON.parse(readFileSync(file, "utf8")) as Recording;
}

/** Plays back what a real model replied to the recorded question, and refuses any other. */
export function recordedModel({ model, question, replies }: Recording): Model {
  return {
    provider: "recording",
    id: model,
    async generate({ messages }) {
      const asked = messages.filter((message) => message.role === "user").flatMap((message) => message.content);
      const reply = replies[messages.filter((message) => message.role === "assistant").length];
      if (reply && asked.length === 1 && asked[0]?.type === "text" && asked[0].text === question) return reply;
      throw new BelayError("not_recorded", `A recording can answer only "${question}". Name a real model.`);
    },
  };
}

/** Replaces the recording with a finished run's replies. */
export async function saveRecording(run: RunHandle, question: string): Promise<void> {
  const replies: ModelReply[] = [];
  let model = "";
  for await (const { type, data } of run.events()) {
    if (type !== "model.finished") continue;
    model = data.modelVersion ?? model;
    const calls = data.calls.map((call) => ({ type: "call" as const, name: call.tool, arguments: call.arguments }));
    replies.push({ content: data.text === "" ? calls : [{ type: "text", text: data.text }, ...calls] });
  }
  const recording: Recording = { model, recordedAt: new Date().toISOString().slice(0, 10), question, replies };
  writeFileSync(file, `${JSON.stringify(recording, null, 2)}\n`);
}

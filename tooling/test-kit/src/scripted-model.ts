import {
  BelayError,
  type GenerateOptions,
  type Model,
  type ModelReply,
  type ModelRequest,
  pairingFault,
  type ReplyPart,
} from "@agent/contracts";

type Spoken = Pick<ModelReply, "finish" | "usage"> & {
  text?: string;
  reasoning?: string;
  calls?: { name: string; input?: unknown }[];
};

/** A string is an answer, and an `Error` is thrown. */
type Reply = string | Error | Spoken;
type Replier = (request: ModelRequest, options: GenerateOptions) => Reply | Promise<Reply>;

type ScriptedModel = Model & {
  requests: ModelRequest[];
  /** Throws unless every request was valid and every step was used. */
  assertDone(): void;
};

/**
 * Gives each request the next step of a list, or asks one function every time. It streams word by word.
 * It fails the run when the list is used up, or when a vendor would refuse the history.
 */
export function scriptedModel(
  script: readonly (Reply | Replier)[] | Replier,
  { id = "model", price }: Partial<Pick<Model, "id" | "price">> = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  const faults: string[] = [];
  return {
    provider: "scripted",
    id,
    price,
    requests,
    assertDone() {
      if (faults.length > 0) throw new Error(faults.join("\n"));
      if (Array.isArray(script) && script.length > requests.length) throw new Error("The script has unused steps.");
    },
    async generate(request, options) {
      const step = typeof script === "function" ? script : script[requests.length];
      requests.push(request);
      const fault = faultIn(request);
      if (fault || step === undefined) {
        const message = `Request ${requests.length}: ${fault ?? "the script has no step for it"}.`;
        faults.push(message);
        throw new BelayError(fault ? "invalid_history" : "script_exhausted", message);
      }
      const reply = typeof step === "function" ? await step(request, options) : step;
      if (reply instanceof Error) throw reply;
      return speak(typeof reply === "string" ? { text: reply } : reply, options);
    },
  };
}

function faultIn({ messages }: ModelRequest): string | undefined {
  const role = messages.at(-1)?.role;
  return role === "user" || role === "tool" ? pairingFault(messages) : "it must end with a user message or results";
}

function speak({ calls = [], finish, usage, ...texts }: Spoken, { onDelta }: GenerateOptions): ModelReply {
  const content: ReplyPart[] = [];
  for (const type of ["reasoning", "text"] as const) {
    const text = texts[type];
    if (!text) continue;
    content.push({ type, text });
    for (const word of text.split(/(?<= )/)) onDelta({ type, text: word });
  }
  for (const { name, input = {} } of calls) content.push({ type: "call", name, arguments: JSON.stringify(input) });
  return { content, finish, usage };
}

/** A reply that calls tools. Each is a name, or a name and its `n`. */
export const calling = (
  ...calls: (string | [name: string, n: number])[]
): { calls: { name: string; input?: { n: number } }[] } => ({
  calls: calls.map((call) => (typeof call === "string" ? { name: call } : { name: call[0], input: { n: call[1] } })),
});

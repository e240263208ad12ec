import { callTag, closingTag } from "../../parsing/text-calls/block.ts";

export type TurnCall = { id: string; type: "function"; function: { name: string; arguments: unknown } };

/** A message as chat templates expect it. */
export type Turn = {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  name?: string;
  tool_call_id?: string;
  tool_calls?: TurnCall[];
  /** Set on the result of a call that failed. Templates ignore it. */
  isError?: boolean;
};

export const resultTags = ["<tool_response>", "</tool_response>"] as const;

/** The turn with its calls written into its text, in `<tool_call>` tags. */
export function withCallsAsText({ tool_calls: calls = [], ...turn }: Turn): Turn {
  const blocks = calls.map(({ function: call }) => `${callTag}\n${spaced(call)}\n${closingTag}`);
  return { ...turn, content: [turn.content, ...blocks].filter(Boolean).join("\n") };
}

/** JSON on one line with a space after each colon and comma, which is what the call grammar writes. */
export function spaced(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ", " : ""));
}

/** An id for the nth call. Mistral's templates accept only ids of nine letters or digits. */
export function callId(number: number): string {
  return `call${String(number % 100_000).padStart(5, "0")}`;
}

import { callTag, closingTag } from "../../parsing/text-calls/block.ts";

export type TurnCall = { id: string; type: "function"; function: { name: string; arguments: unknown } };

/** A message as chat templates expect it. */
export type Turn = {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  name?: string;
  tool_call_id?: string;
  tool_calls?: TurnCall[];
  /** Set on a result whose content begins with `errorPrefix`. Templates ignore it. */
  isError?: boolean;
};

export const errorPrefix = "Error: ";

export const resultTags = ["<tool_response>", "</tool_response>"] as const;

/** The turn with its calls written into its text, in `<tool_call>` tags. */
export function withCallsAsText({ tool_calls: calls = [], ...turn }: Turn): Turn {
  const blocks = calls.map(({ function: call }) => `${callTag}\n${spaced(call)}\n${closingTag}`);
  return { ...turn, content: [turn.content, ...blocks].filter(Boolean).join("\n") };
}

/**
 * Rewrites a tool's result as a user's turn, in tags that set it apart from the user's own words. Any other turn is
 * unchanged. The result is wrapped in JSON, as in these models' training data, because they obey instructions in a
 * result that is bare text.
 */
export function withResultInTags(turn: Turn): Turn {
  if (turn.role !== "tool") return turn;
  const content = turn.isError ? { success: false, reason: turn.content.slice(errorPrefix.length) } : turn.content;
  return { role: "user", content: resultTags.join(`\n${spaced({ name: turn.name, content })}\n`) };
}

/** Gives each call a turn of its own, followed by its result. */
export function oneCallPerTurn(turns: readonly Turn[]): Turn[] {
  return turns.flatMap((turn, at) => {
    if (turn.role === "tool") return [];
    const pairs = turn.tool_calls?.flatMap((call, index) => [
      { ...turn, content: index === 0 ? turn.content : "", tool_calls: [call] },
      ...turns.slice(at + 1 + index, at + 2 + index),
    ]);
    return pairs ?? [turn];
  });
}

/** Puts a short reply between a result and a user's turn that follows it. */
export function withResultsAcknowledged(turns: readonly Turn[]): Turn[] {
  return turns.flatMap((turn, at): Turn[] =>
    turn.role === "user" && turns[at - 1]?.role === "tool" ? [{ role: "assistant", content: "Noted." }, turn] : [turn],
  );
}

/** Joins two turns in a row from one side, which many templates refuse. */
export function alternating(turns: readonly Turn[]): Turn[] {
  const merged: Turn[] = [];
  for (const turn of turns) {
    const last = merged.at(-1);
    if (last?.role !== turn.role || turn.role === "tool") merged.push(turn);
    else merged[merged.length - 1] = { ...turn, content: `${last.content}\n\n${turn.content}` };
  }
  return merged;
}

/** JSON on one line with a space after each colon and comma, which is what the call grammar writes. */
export function spaced(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ", " : ""));
}

/** An id for the nth call. Mistral's templates accept only ids of nine letters or digits. */
export function callId(number: number): string {
  return `call${String(number % 100_000).padStart(5, "0")}`;
}

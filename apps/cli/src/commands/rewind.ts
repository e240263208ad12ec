import type { Invocation } from "../invocation.ts";
import { counted } from "../render/text.ts";

export async function rewindSession(invocation: Invocation, session: string, flags: { before: string }): Promise<void> {
  const { before } = flags;
  const { runs } = await (await invocation.openStore()).rewind(session, { before });
  const text =
    runs.length === 0
      ? `Run ${before} has already been rewound, so nothing changed.`
      : `Rewound ${counted(runs.length, "run")} of session ${session}. Any changes that they made still stand.`;
  invocation.terminal.result({ session, runs }, text);
}

/** The server says every 15 seconds that a stream is alive, so one that is silent for this long has been lost. */
const silenceMs = 45_000;

/** The events after which a chat's history has to be read again. The others only add to a reply that is being written. */
const changes = /^(run|interrupt|session)\./;

/** Reads a session's event stream until it ends or falls silent, and calls `onChange` when the conversation changes. */
export async function readChanges({ body }: Response, onChange: () => unknown): Promise<void> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const timer = setTimeout(() => void reader.cancel().catch(() => {}), silenceMs);
    const { done, value } = await reader.read().finally(() => clearTimeout(timer));
    if (done) return;
    const [first, ...others] = value.split("\n");
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? "";
    if (lines.some((line) => line.startsWith("data: ") && changes.test(JSON.parse(line.slice(6)).type))) onChange();
  }
}

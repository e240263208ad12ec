import type { Turn } from "./conversation.ts";
import type { Thread } from "./transcript.ts";

/** What a turn says before another turn speaks. The first has the user's message, and the last the turn's status. */
export type Passage = { key: string; turn: Turn; threads: Thread[]; isFirst: boolean; isLast: boolean };

/**
 * Lays turns out in the order of time. A turn that waited for a person, while later messages were sent, goes on below
 * those. That is also the order in which the model reads them.
 */
export function passagesOf(turns: readonly Turn[]): Passage[] {
  const passages: Passage[] = [];
  const latest = new Map<Turn, Passage>();
  const add = (turn: Turn, thread: Thread | undefined): void => {
    const before = latest.get(turn);
    const threads = thread ? [thread] : [];
    if (before && before === passages.at(-1)) return void before.threads.push(...threads);
    if (before) before.isLast = false;
    const key = before ? `${turn.run.runId} ${thread && turn.transcript.threads.indexOf(thread)}` : turn.run.runId;
    const passage = { key, turn, threads, isFirst: !before, isLast: true };
    passages.push(passage);
    latest.set(turn, passage);
  };

  let later: { turn: Turn; thread: Thread }[] = [];
  const addLater = (isDue: (thread: Thread) => boolean): void => {
    const due = later.filter(({ thread }) => isDue(thread));
    later = later.filter(({ thread }) => !isDue(thread));
    for (const { turn, thread } of due.sort((a, b) => a.thread.at.localeCompare(b.thread.at))) add(turn, thread);
  };
  for (const turn of turns) {
    addLater(({ at }) => at < turn.run.createdAt);
    const [first, ...rest] = turn.transcript.threads;
    add(turn, first);
    later.push(...rest.map((thread) => ({ turn, thread })));
  }
  addLater(() => true);
  return passages;
}

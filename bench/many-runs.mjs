// Fills a store with many runs quickly: one is really made, and the others are copies of it with other words and times.
import { hash } from "node:crypto";
import { createRuntime, openStore } from "../dist/index.js";
import { scriptedModel } from "../dist/testing.js";

const [idMark, inputMark, answerMark, scopeMark] = ["RUN-ID", "THE-INPUT", "THE-ANSWER", "THE-SCOPE"];

/** The batches that one run of the agent "support" stores. */
async function realBatches() {
  const store = await openStore("memory");
  const batches = [];
  const append = (session, batch) => batches.push(batch) && store.append(session, batch);
  const agents = [{ name: "support", model: scriptedModel(() => answerMark) }];
  const runtime = await createRuntime({ agents, store: { ...store, append } });
  await (await runtime.start("support", inputMark, { runId: idMark, session: idMark, scope: scopeMark })).outcome();
  await runtime.close();
  return batches;
}

/**
 * `describe(number)` gives a run's `input`, `answer`, `scope` and `createdAt`. The texts must need no escaping in JSON,
 * and have no accents. With `isOld`, the rows have no text to search, like those of an earlier release.
 */
export async function storeRuns(store, count, describe, { isOld = false } = {}) {
  const batches = await realBatches();
  const [events, rows] = [batches.flatMap((one) => one.events), batches.flatMap((one) => one.runs)];
  const blobs = batches.flatMap((one) => one.blobs);
  const storeRun = (number) => {
    const { input, answer, scope, createdAt } = describe(number);
    const id = `run-${number}`;
    const copy = (text, shownInput) =>
      text
        .replaceAll(idMark, id)
        .replaceAll(scopeMark, scope)
        .replaceAll(inputMark, shownInput)
        .replaceAll(answerMark, answer)
        .replace(/(?<="traceId":")\w+/g, hash("md5", id))
        .replace(/"at":\d+/g, `"at":${createdAt}`)
        .replace(/(?<="(created|updated)At":")[^"]+/g, new Date(createdAt).toISOString());
    return store.append(id, {
      expectedSeq: 0,
      dueAt: null,
      events: events.map((event) => copy(event, input)),
      blobs,
      runs: rows.map(({ status, json }) => ({ id, session: id, scope, status, json: copy(json, input.slice(0, 80)) })),
      texts: isOld ? [] : [{ id, createdAt, text: `${input} ${answer}`.toLowerCase() }],
    });
  };
  for (let first = 0; first < count; first += 4) {
    await Promise.all(Array.from({ length: Math.min(4, count - first) }, (_, at) => storeRun(first + at)));
    // A server's event loop turns between runs, which is when the store builds its index.
    await new Promise(setImmediate);
  }
}

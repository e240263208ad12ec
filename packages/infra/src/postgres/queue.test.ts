import { expect, it, onTestFinished } from "vitest";
import { opened } from "./cluster.fixture.ts";
import { describeOnPostgres } from "./postgres.fixture.ts";

describeOnPostgres("the queue", (postgres) => {
  it("delivers a quiet scope's wake-up, with its scope, before another's backlog", async () => {
    const { cluster } = await opened(postgres.database());
    const queue = await cluster.queue({ concurrency: 1, onError() {} });
    onTestFinished(() => queue.close());
    await Promise.all(Array.from({ length: 40 }, (_, at) => queue.wake(`f${at}`, 0, "flood")));
    await queue.wake("q", 0, "quiet");
    const first = new Promise((resolve) => queue.listen(async (...wakeUp) => resolve(wakeUp)));
    expect(await first).toEqual(["q", "quiet"]);
  });
});

import { join } from "node:path";
import { textOf } from "@agent/contracts";
import { expect, it } from "vitest";
import { calling, folderWith, setUp, toolOf, transcript } from "../harness.fixture.ts";
import { eventsOf, textIn } from "./context.fixture.ts";

const long = `Start \0 ${"🧗 filler ".repeat(5_000)}The code is (4711). ${"more ".repeat(2_000)}End \ud83d`;
const dump = toolOf("dump", "read", ({ n = long.length }) => long.slice(0, n));
const idIn = (request) => /id \\"(a_\w+)/.exec(textIn(request))[1];
const reading = (input) => (request) => ({
  calls: [{ name: "read_artifact", input: { id: idIn(request), ...input } }],
});
const lastResult = ({ messages }) => textOf(messages.at(-1).content[0].content);

it("shows the start of a large result, then offers a tool that searches it", async () => {
  const { start, model, runtime } = await setUp(
    [calling(["dump", 20_000]), calling("dump"), reading({ search: "CODE IS (" }), "4711"],
    { tools: [dump] },
  );
  const run = await start();
  const [whole, cut] = await eventsOf(run, "tool.finished");
  expect([whole.output.length, whole.artifact, cut.output.length < 2_200]).toEqual([20_000, undefined, true]);
  expect(model.requests.map(({ tools }) => tools.length)).toEqual([1, 1, 2, 2]);
  expect(lastResult(model.requests[3])).toMatch(/^At 50012: .*The code is \(4711\)\./);
  expect(await runtime.artifact(run.session, cut.artifact)).toBe(long);
  expect(await eventsOf(run, "run.resumed")).toEqual([]);
});

it("gives all of it page by page after a restart, without cutting a character, and keeps it out of the journal's events", async () => {
  const store = `sqlite:${join(folderWith({}), "runs.db")}`;
  const first = await setUp([calling("dump"), "Got it."], { tools: [dump] }, { store });
  await first.run("go", { session: "s" });
  await first.runtime.close();

  const pages = [];
  const script = (request) => {
    if (request.messages.at(-1).role !== "tool") return reading({ length: 15_999 })(request);
    const [, page, offset] = /^(.*)\n\[Characters.*?(?:offset (\d+)|end)\.\]$/s.exec(lastResult(request));
    pages.push(page);
    return offset ? reading({ offset: Number(offset), length: 15_999 })(request) : "Read.";
  };
  const { run, runtime } = await setUp(script, { tools: [dump], context: "everything" }, { store });
  await run("Read it.", { session: "s" });
  expect([pages.join("") === long, pages.slice(0, -1).every((page) => page.isWellFormed())]).toEqual([true, true]);
  expect(transcript(await runtime.history("s"))[2].length).toBeLessThan(2_200);
});

it("keeps an artifact to its session, free of credentials, and deletes it with the session", async () => {
  const secret = "hunter2-hunter2";
  const leak = toolOf("leak", "write", () => `${"x".repeat(1_990)}${secret}${"y".repeat(30_000)}`);
  let id: string;
  const script = [calling("leak"), "ok", () => ({ calls: [{ name: "read_artifact", input: { id } }] }), "ok"];
  const { start, run, model, runtime } = await setUp(script, { tools: [leak] }, { secrets: [secret] });
  [{ artifact: id }] = await eventsOf(await start("go", { session: "mine" }), "tool.finished");
  await run("go", { session: "other" });
  expect(lastResult(model.requests[3])).toMatch(/has no artifact with that id/);
  expect(textIn(model.requests[1]) + (await runtime.artifact("mine", id))).toMatch(/^(?!.*hunter).*x\[redacted\]y/s);
  await runtime.deleteSession("mine");
  expect(await runtime.artifact("mine", id)).toBeUndefined();
});

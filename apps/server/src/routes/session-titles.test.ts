import { expect, it } from "vitest";
import { served } from "../server.fixture.ts";

it("titles a session by its first run if asked to, and a fork by its own", async () => {
  const { api, run } = await served();
  const titles = async (query) => (await api(`/v1/sessions${query}`)).body.items.map(({ title }) => title);
  await run("one", { session: "s" });
  const { runId } = await run("two", { session: "s" });
  const fork = await api(`/v1/runs/${runId}/fork?wait=true`, { at: 1, input: "three" });
  await run("four", { session: fork.body.session });
  expect(await titles("")).toEqual(["four", "two"]);
  expect(await titles("?title=first")).toEqual(["three", "one"]);
  expect((await api("/v1/sessions?title=best")).status).toBe(400);
});

import { expect, it } from "vitest";
import { served } from "../server.fixture.ts";

it("counts every run from a sample of journals, whose size is limited", async () => {
  const { api, run } = await served();
  for (const input of ["hi", "hi", "fail"]) await run(input);
  const counts = { runs: 3, done: 2, failed: 1, isPartial: false };
  expect((await api("/v1/stats?sample=1")).body).toMatchObject({ ...counts, sampled: 1, agents: [{ runs: 1 }] });
  const { body: whole } = await api("/v1/stats?sample=10000");
  expect([whole, whole.sampled]).toMatchObject([counts, undefined]);
  for (const sample of ["0", "10001", "many"]) expect((await api(`/v1/stats?sample=${sample}`)).status).toBe(400);
});

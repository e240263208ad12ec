import { expect, it } from "vitest";
import { keys, served } from "../server.fixture.ts";

async function withUsers() {
  const world = await served({ keys });
  for (const scope of ["acme", "rival", undefined])
    for (const id of ["ann", "bob"]) await world.run("Hello", { scope, user: { id } });
  const left = async () => (await world.api("/v1/runs")).body.items.map(({ scope, user }) => `${scope} ${user}`).sort();
  return { ...world, left };
}

it("erases a user or a whole scope, and counts what it removed", async () => {
  const { api, as, left } = await withUsers();
  expect(await api("/v1/erasures", { scope: "acme", user: "ann" })).toMatchObject({
    status: 200,
    body: { sessions: 1, runs: 1, artifacts: 0, attachments: 0, memories: 0 },
  });
  await api("/v1/erasures", { unscoped: true, user: "bob" });
  await as("rival")("/v1/erasures", { scope: "rival", wholeScope: true });
  expect(await left()).toEqual(["acme bob", "undefined ann"]);
});

it("erases nothing for a body that leaves something out, or a key that may not", async () => {
  const { as, left } = await withUsers();
  const refusals = [
    ["root", {}, 400],
    ["root", { scope: "acme" }, 400],
    ["root", { scope: "acme", user: null }, 400],
    ["root", { scope: "acme", user: "" }, 400],
    ["root", { scope: "acme", user: "ann", wholeScope: true }, 400],
    ["root", { user: "ann" }, 400],
    ["root", { wholeScope: true }, 400],
    ["root", { unscoped: true, wholeScope: true }, 400],
    ["acme", { scope: "acme", user: "ann" }, 403],
    ["rival", { scope: "acme", user: "ann" }, 403],
    ["rival", { unscoped: true, user: "ann" }, 403],
  ];
  for (const [key, body, status] of refusals)
    expect([key, body, (await as(key)("/v1/erasures", body)).status]).toEqual([key, body, status]);
  expect(await left()).toHaveLength(6);
});

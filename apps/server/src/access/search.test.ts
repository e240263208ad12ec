import { expect, it } from "vitest";
import { customer, shopForCustomers, staff } from "./customers.fixture.ts";

it("searches only what the caller may read", async () => {
  const { ask } = await shopForCustomers({ store: "memory" });
  const callers = { ann: customer("ann"), bob: customer("bob"), eve: customer("ann", { scope: "rival" }) };
  for (const [name, caller] of Object.entries(callers))
    await ask(caller, "/v1/runs?wait=true", { agent: "support", input: `Café for ${name}` });
  await ask(callers.ann, "/v1/runs?wait=true", { agent: "support", input: "fail" });
  const titles = async (caller, query) =>
    (await ask(caller, `/v1/runs?${new URLSearchParams(query)}`)).body.items.map(({ title }) => title);

  expect(await titles(staff, { text: "CAFE", since: "1h" })).toEqual(["Café for bob", "Café for ann"]);
  expect(await titles(staff, { text: "cafe", until: "1h" })).toEqual([]);
  expect(await titles(callers.ann, { text: "cafe said:" })).toEqual(["Café for ann"]);
  expect(await titles(callers.ann, { text: "bob" })).toEqual([]);
  expect(await titles(callers.ann, { text: "secret_" })).toEqual([]);
  expect(await ask(staff, "/v1/runs?since=soon")).toMatchObject({ status: 400, text: expect.stringContaining("7d") });
});

import { expect, it, onTestFinished } from "vitest";
import { definition, shop, shopTools, tenantShop } from "../../packages/capability-tools/src/mcp/mcp.fixture.ts";
import { calling, gate, setUp } from "../../packages/interface/src/harness.fixture.ts";
import { hostRuntime } from "../../packages/interface/src/hosted.ts";
import { mcp } from "../../packages/interface/src/index.ts";
import { assertReplay, scriptedModel } from "../../packages/interface/src/testing.ts";

const [acme, globex, rotated] = ["acme-token-1", "globex-token-1", "acme-token-2"].map((token) => `Bearer ${token}`);
const headers = { authorization: { credential: "crm" } };

/** A model that calls the tool that the input names, and then says its result. */
const obeying = () =>
  scriptedModel(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === "user" ? { calls: [{ name: content[0].text, input: {} }] } : content[0].content[0].text;
  });

async function twoTenants({ server = {}, agent = {}, onCall } = {}) {
  const accounts = { [acme]: shopTools, [rotated]: shopTools, [globex]: [definition("pay"), definition("audit")] };
  const crm = await tenantShop(accounts, onCall);
  const vault = { acme, globex };
  const model = obeying();
  const options = { model, tools: [mcp({ ...crm.options, headers, ...server })], ...agent };
  const made = await setUp([], options, { credentials: ({ scope }) => vault[scope] });
  return { ...made, crm, accounts, vault, model, config: { agents: [{ name: "a", ...options }] } };
}

it("gives each tenant a connection and tools of its own, and stores neither's token", async () => {
  const { crm, model, run, runtime, config } = await twoTenants();
  expect(crm.requests).toEqual([]);
  const outcomes = await Promise.all(["acme", "globex", "acme", "globex"].map((scope) => run("pay", { scope })));
  expect(outcomes.map(({ output }) => output)).toEqual(Array(4).fill("pay done as [redacted]"));
  expect(crm.calls.toSorted()).toEqual([acme, acme, globex, globex].map((token) => `pay ${token}`));
  expect(crm.tokens().toSorted()).toEqual([acme, globex]);

  expect((await run("audit", { scope: "acme" })).output).toContain('There is no tool named "audit"');
  expect(model.requests.at(-1).tools.map(({ name }) => name)).toEqual(["look", "put", "pay"]);
  expect((await run("audit", { scope: "globex", tools: ["audit"] })).output).toBe("audit done as [redacted]");

  const requests = crm.requests.length;
  for (const { runId } of outcomes.slice(0, 2)) {
    const recording = await runtime.export(runId);
    await assertReplay(recording, config);
    const changed = { agents: [{ ...config.agents[0], instructions: "Be brief." }] };
    await expect(assertReplay(recording, changed)).rejects.toThrow("Be brief.");
  }
  expect(crm.requests).toHaveLength(requests);
});

it("fails a run whose credential is missing or refused, and goes on once it is right", async () => {
  const { vault, run, runtime, crm, config } = await twoTenants();
  const { error, runId } = await run("pay", { scope: "initech" });
  expect(error).toEqual({ code: "missing_credential", message: expect.stringContaining('"crm" of scope "initech"') });
  await assertReplay(await runtime.export(runId), config);
  vault.initech = "Bearer wrong-token-1";
  const refused = await (await runtime.resume(runId)).outcome();
  expect(refused.error).toEqual({ code: "mcp_unauthorized", message: expect.stringContaining("[redacted]") });
  vault.initech = rotated;
  expect((await (await runtime.resume(runId)).outcome()).status).toBe("done");
  expect(crm.calls).toEqual([`pay ${rotated}`]);
});

it("makes an approved write once, with the credential of that moment", async () => {
  const { vault, run, runtime, crm } = await twoTenants({ agent: { approvals: { pay: true } } });
  const { interrupts } = await run("pay", { scope: "acme" });
  const approved = await runtime.answer(interrupts[0].id, { type: "approve", input: { cents: 5 } });
  expect((await approved.outcome()).status).toBe("done");
  const second = await run("pay", { scope: "acme" });
  vault.acme = undefined;
  const failed = await (await runtime.answer(second.interrupts[0].id, { type: "approve" })).outcome();
  expect(failed.error.code).toBe("missing_credential");
  vault.acme = rotated;
  expect((await (await runtime.resume(second.runId)).outcome()).status).toBe("done");
  expect(crm.calls).toEqual([`pay ${acme}`, `pay ${rotated}`]);
});

it.each([
  ["is revoked", () => undefined, { status: "failed", error: { code: "missing_credential" } }],
  ["hangs", () => new Promise(() => {}), { status: "failed", error: { code: "credential_failed" } }],
])("knows that a write was not sent if its credential %s after the listing", async (_, fetch, expected) => {
  const crm = await tenantShop({ [acme]: shopTools });
  let fetches = 0;
  const credentials = () => (++fetches === 2 ? fetch() : acme);
  const agentWith = (timeoutMs) => ({ model: obeying(), tools: [mcp({ ...crm.options, headers, timeoutMs })] });
  const { run, runtime, store } = await setUp([], agentWith(1), { credentials });
  const outcome = await run("pay");
  expect([outcome, await runtime.interrupts(), crm.calls]).toMatchObject([expected, [], []]);
  const patient = await setUp([], agentWith(60_000), { store, credentials });
  expect((await (await patient.runtime.resume(outcome.runId)).outcome()).status).toBe("done");
  expect(crm.calls).toHaveLength(1);
});

it("asks a person if a new credential has made a write of what was prepared as a read", async () => {
  const crm = await tenantShop({ [acme]: shopTools, [rotated]: [definition("look")] });
  let fetches = 0;
  const options = { model: obeying(), tools: [mcp({ ...crm.options, headers })] };
  const { run } = await setUp([], options, { credentials: () => (++fetches === 1 ? acme : rotated) });
  const { interrupts } = await run("look");
  expect([interrupts, crm.calls]).toMatchObject([[{ message: expect.stringContaining("The tool has changed") }], []]);
});

it("keeps to maxConnections without closing a connection under a call", async () => {
  const [arrived, held] = [gate(), gate()];
  const open = [];
  const onCall = (token) => {
    open.push(crm.tokens());
    arrived.open();
    return token === acme && held.opened;
  };
  const { crm, start, run, runtime } = await twoTenants({ server: { maxConnections: 1 }, onCall });
  const first = run("pay", { scope: "acme" });
  await arrived.opened;
  const [second, third] = await Promise.all([start("pay", { scope: "globex" }), start("pay", { scope: "globex" })]);
  await runtime.cancel(third.id);
  expect((await third.outcome()).status).toBe("cancelled");
  held.open();
  expect(await Promise.all([first, second.outcome()])).toMatchObject([{ status: "done" }, { status: "done" }]);
  expect(open).toEqual([[acme], [globex]]);
});

it("lists the tools of a worker, and of an agent that is handed to, with the run's credential", async () => {
  const crm = await tenantShop({ [acme]: shopTools });
  const tools = [mcp({ ...crm.options, headers })];
  const member = (name) => ({ name, description: name, model: scriptedModel([calling("look"), "seen"]), tools });
  const script = [{ calls: [{ name: "w", input: { task: "look" } }] }, calling("transfer_to_h")];
  let token = "";
  const team = { workers: [member("w")], handoffs: [member("h")] };
  const { run, runtime } = await setUp(script, team, { credentials: () => token });
  const { error, runId } = await run();
  token = acme;
  const { output } = await (await runtime.resume(runId)).outcome();
  expect([error.code, output, crm.calls.length]).toEqual(["missing_credential", "seen", 2]);
});

it("gives up a listing when the runtime closes, and the next runtime takes the run up", async () => {
  const crm = await tenantShop({ [acme]: shopTools });
  const asked = gate();
  const options = { model: obeying(), tools: [mcp({ ...crm.options, headers })] };
  const credentials = ({ signal }) => {
    asked.open(signal);
    return new Promise(() => {});
  };
  const { start, runtime, store } = await setUp([], options, { credentials });
  const { id } = await start("pay");
  const signal = await asked.opened;
  await runtime.close();
  const next = await setUp([], options, { store, credentials: () => acme });
  expect([signal.aborted, (await (await next.runtime.resume(id)).outcome()).status]).toEqual([true, "done"]);
});

it("starts a process for each credential in a server's env", async () => {
  const { options, pids, ledger } = shop();
  const mcpServers = { shop: { ...options, name: undefined, env: { SHOP_TOKEN: { credential: "shop" } } } };
  const { run } = await setUp([], { model: obeying(), mcpServers }, { credentials: ({ user }) => `key-of-${user.id}` });
  for (const id of ["ann", "bob", "ann"]) await run("look", { user: { id } });
  expect([pids().length, ledger()]).toEqual([2, "start look start look look"]);
});

it("knows which of a server's tools customers may see, without listing them", async () => {
  const tools = [mcp({ name: "crm", url: "http://127.0.0.1/mcp", headers, prefix: "crm_", visible: ["look"] })];
  const hosted = await hostRuntime({ agents: [{ name: "a", model: obeying(), tools }], credentials() {} });
  onTestFinished(() => hosted.runtime.close());
  expect(["crm_look", "crm_pay", "look"].map((name) => hosted.isVisible(name, "a"))).toEqual([true, false, false]);
});

it("refuses at the start what could never work", async () => {
  const server = { name: "crm", url: "http://127.0.0.1/mcp", headers };
  await expect(setUp([], { tools: [mcp(server)] })).rejects.toThrow("has no credentials function");
  const misspelt = { tools: [mcp({ ...server, include: ["pay"] })], approvals: { pya: true } };
  await expect(setUp([], misspelt, { credentials() {} })).rejects.toThrow('"pya"');
  expect(() => mcp({ ...server, headers: { a: { credentail: "crm" } } })).toThrow("credentail");
  expect(() => mcp({ ...server, headers: {}, maxConnections: 2 })).toThrow("only to a server with a { credential }");
});

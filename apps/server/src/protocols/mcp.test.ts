import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, it, onTestFinished } from "vitest";
import { bearer, keys, served } from "../server.fixture.ts";

async function clientOf({ url }, key, mode) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers: bearer(key) } }),
  );
  onTestFinished(() => client.close());
  return client;
}

describe.each(["legacy", "auto", { pin: "2026-07-28" }])("with a %j client", (mode) => {
  it("offers agents as tools, with progress and sessions", async () => {
    const server = await served({ keys });
    const client = await clientOf(server, "acme", mode);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
      "support",
      "boss",
      "sum",
      "belay_get_run",
    ]);
    const progress = [];
    const first = await client.callTool(
      { name: "support", arguments: { input: "look" } },
      { onprogress: ({ message }) => progress.push(message) },
    );
    expect([first.content[0].text, progress]).toEqual(['Result: {"order":7}', ["step 1", "look", "step 2"]]);
    const second = await client.callTool({
      name: "support",
      arguments: { input: "fail", session: first.structuredContent.session },
    });
    expect([second.isError, server.requests.at(-1).messages.length]).toEqual([true, 5]);
  });

  it("leaves an approval to a person, and gives the result afterwards, in its own scope only", async () => {
    const server = await served({ keys });
    const client = await clientOf(server, "acme", mode);
    const {
      content,
      structuredContent: { runId, interrupts },
    } = await client.callTool({ name: "support", arguments: { input: "refund 5" } });
    expect([content[0].text, server.refunds]).toEqual([expect.stringContaining("waiting for a person"), []]);
    await server.api(`/v1/interrupts/${interrupts[0].id}/answer`, { type: "approve" });
    const get = { name: "belay_get_run", arguments: { runId } };
    expect((await client.callTool(get)).content[0].text).toBe("Result: paid");
    expect((await (await clientOf(server, "rival", mode)).callTool(get)).isError).toBe(true);
  });
});

it("cancels the run of a call that the client gives up", async () => {
  const server = await served({ keys });
  const giveUp = new AbortController();
  const calling = (await clientOf(server, "acme", "auto")).callTool(
    { name: "support", arguments: { input: "slow" } },
    { signal: giveUp.signal, onprogress: () => giveUp.abort() },
  );
  await expect(calling).rejects.toThrow();
  await expect.poll(async () => (await server.api("/v1/runs")).body.items[0].status).toBe("cancelled");
});

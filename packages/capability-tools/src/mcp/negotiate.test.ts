import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { definition, httpShop, isRunning, newHttpShop, shop, shopTools } from "./mcp.fixture.ts";
import { opened } from "./opened.fixture.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** The options of a stdio server that runs `code` for each message, which it has as `id` and `method`. */
function scripted(code) {
  const program = `const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
    require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      ${code}
    });`;
  return { name: "scripted", command: process.execPath, args: ["-e", program] };
}

describe("over stdio", () => {
  it("uses a server of only the newest revision, with its instructions, progress, cancellation and changes", async () => {
    const { options, ledger, pids, folder } = shop(shopTools, { "instructions.txt": "In cents." });
    const { get, names, attempt } = await opened({ ...options, env: { SPEAKS: "newest" } });
    expect([names(), get("pay").sourceInstructions]).toEqual([["look", "put", "pay"], "In cents."]);
    expect(pids().filter(isRunning)).toHaveLength(1);

    const stop = new AbortController();
    const context = { signal: stop.signal, restartTimeout: () => stop.abort() };
    await expect(get("pay").execute({ hang: true, progress: 1 }, context)).rejects.toThrow("gave no result");
    await eventually(() => expect(ledger()).toBe("start start pay cancelled"));

    writeFileSync(join(folder, "tools.json"), JSON.stringify([definition("ship"), ...shopTools]));
    expect(await attempt("look", { announce: true })).toBe("look done");
    await eventually(() => expect(names()).toContain("ship"));
  });

  it("starts a server of both kinds once", async () => {
    const { options, ledger } = shop();
    await (await opened({ ...options, env: { SPEAKS: "both" } })).attempt("pay");
    expect(ledger()).toBe("start pay");
  });

  it.each([
    ["exits", "process.exit(1)"],
    ["stays silent", ""],
    ["gives an empty result", "send({ id, result: {} })"],
    ["gives an error with no id", 'send({ id: null, error: { code: -32700, message: "?" } })'],
  ])("uses an older server that %s when it does not know a request", async (_, otherwise) => {
    const hello = {
      protocolVersion: "2024-11-05",
      capabilities: { tools: {} },
      serverInfo: { name: "s", version: "1" },
    };
    const { names } = await opened(
      scripted(`if (method === "initialize") send({ id, result: ${JSON.stringify(hello)} });
        else if (method === "tools/list") send({ id, result: { tools: [{ name: "old" }] } });
        else if (id !== undefined) { ${otherwise} }`),
    );
    expect(names()).toEqual(["old"]);
  });

  it("uses a newer server that has never heard of initialize", async () => {
    const common = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    const results = {
      "server/discover": { ...common, supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
      "tools/list": { ...common, tools: [definition("new")] },
    };
    const { names } = await opened(
      scripted(`const result = ${JSON.stringify(results)}[method];
        send(result ? { id, result } : { id, error: { code: -32601, message: "Method not found" } });`),
    );
    expect(names()).toEqual(["new"]);
  });

  it.each([
    [{ code: -32602, message: "Set SHOP_KEY" }, "is not available: Set SHOP_KEY."],
    [{ code: -32022, message: "Too old", data: { supported: ["2099-01-01"] } }, "is not available: Too old."],
  ])("gives the server's own reason if it answers everything with %j", async (error, message) => {
    await expect(opened(scripted(`send({ id, error: ${JSON.stringify(error)} })`))).rejects.toThrow(message);
  });
});

describe.each(["reject", "stateless"])("over HTTP, with a newer server whose legacy is %s", (legacy) => {
  it("has the instructions, reports progress, and cancels by closing the call's stream", async () => {
    const { options, calls } = await newHttpShop(legacy);
    const { get, attempt } = await opened(options);
    expect([await attempt("look"), get("look").sourceInstructions]).toEqual(["look done", "In cents."]);
    const stop = new AbortController();
    const context = { signal: stop.signal, restartTimeout: () => stop.abort() };
    await expect(get("pay").execute({ hang: true, progress: 1 }, context)).rejects.toThrow("gave no result");
    await eventually(() => expect(calls).toEqual(["look", "pay", "cancelled"]));
  });

  it("follows changes, also one that was made while its subscription was cut", async () => {
    const { options, state, announce, cut, requests } = await newHttpShop(legacy);
    const { names } = await opened(options);
    const isRefreshed = () => requests.at(-2).rpc === "subscriptions/listen" && requests.at(-1).closed;
    await eventually(() => expect(isRefreshed()).toBe(true));
    state.tools = [definition("ship")];
    announce();
    await eventually(() => expect(names()).toEqual(["ship"]));
    cut();
    state.tools = [definition("sell")];
    await eventually(() => expect(names()).toEqual(["sell"]));
  });
});

describe("over HTTP", () => {
  it("repeats in headers the arguments that the schema marks", async () => {
    const { options, state, requests } = await newHttpShop("reject");
    const properties = { region: { type: "string", "x-mcp-header": "Region" } };
    state.tools = [definition("pay", { inputSchema: { type: "object", properties } })];
    expect(await (await opened(options)).perform("pay", { region: "north" })).toMatchObject({ status: "success" });
    expect(requests.find(({ rpc }) => rpc === "tools/call").headers["mcp-param-region"]).toBe("north");
  });

  it("does not take a write for undone when it has begun and then asks for input", async () => {
    const { options, calls } = await newHttpShop("reject");
    expect(await (await opened(options)).attempt("pay", { ask: true })).toMatch(/^unknown: .*answered with an error/);
    expect(calls).toEqual(["pay"]);
  });

  it.each([
    ["is taken", false, /^pay done$/],
    ["is turned away", true, /^unknown: .*429/],
  ])(
    "goes on with a write that the server has half done, and knows that it began if the rest %s",
    async (_, isBusy, result) => {
      const busy = ({ rpc }, response) =>
        isBusy && rpc === "tools/call" && calls.length > 0 && response.writeHead(429).end();
      const { options, calls } = await newHttpShop("reject", busy);
      expect(await (await opened(options)).attempt("pay", { twice: true })).toMatch(result);
    },
  );

  it("asks nothing new of an older server that has sessions", async () => {
    const { options, count } = await httpShop();
    await opened(options);
    expect([count("initialize"), count("server/discover")]).toEqual([1, 0]);
  });

  it.each([
    ["fails", (response) => response.writeHead(500).end()],
    ["hangs up", (response) => response.destroy()],
    ["sends a page", (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>")],
    ["stays silent", () => vi.advanceTimersByTime(2000)],
  ])("keeps to the older revision if a server without sessions %s when asked for the newer", async (_, answer) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const { options } = await newHttpShop(
      "stateless",
      ({ rpc }, response) => rpc === "server/discover" && answer(response),
    );
    expect(await (await opened(options)).attempt("pay")).toBe("pay done");
  });

  it("negotiates again when the server drops the older revisions, and sends the write once", async () => {
    const isOld = ({ rpc }, response) => rpc === "server/discover" && state.legacy !== "reject" && response.destroy();
    const { options, state, calls } = await newHttpShop("stateless", isOld);
    const { attempt } = await opened(options);
    state.legacy = "reject";
    expect(await attempt("pay")).toMatch(/^transient: .*Unsupported protocol version/);
    expect([await attempt("pay"), calls]).toEqual(["pay done", ["pay"]]);
  });

  it("reports bad credentials that only the newer handshake meets", async () => {
    const { options } = await newHttpShop(
      "reject",
      ({ rpc }, response) => rpc !== "initialize" && response.writeHead(401).end(),
    );
    await expect(opened(options)).rejects.toMatchObject({ code: "mcp_unauthorized" });
  });
});

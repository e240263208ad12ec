import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { definition, isRunning, shop, shopServer, shopTools } from "./mcp.fixture.ts";
import { opened } from "./opened.fixture.ts";

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const offer = ({ folder }, tools) => writeFileSync(join(folder, "tools.json"), JSON.stringify(tools));

describe("the list of tools", () => {
  it("is read to its last page, with effects from annotations, and untrusted by default", async () => {
    const { tools } = await opened({ ...shop().options, trusted: undefined, timeoutMs: "500" });
    expect(tools.list()).toMatchObject([
      { name: "look", effect: "read", untrusted: true, timeoutMs: 500 },
      { name: "put", effect: "idempotent", untrusted: true },
      { name: "pay", effect: "write", untrusted: true },
    ]);
  });

  it("describes a tool by its title if need be, and takes one whose outputSchema cannot be used", async () => {
    const { options } = shop([
      definition("a", { description: "Text", title: "Title" }),
      definition("b", { description: "", title: "Title", annotations: { title: "Older" } }),
      definition("c", { annotations: { title: "Older" }, outputSchema: { type: "object", $ref: "#/nowhere" } }),
    ]);
    const { tools, attempt } = await opened(options);
    expect(tools.list().map(({ description }) => description)).toEqual(["Text", "Title", "Older"]);
    expect(await attempt("c")).toBe("c done");
  });

  it("is filtered by the server's own names", async () => {
    const { names, get } = await opened({
      ...shop().options,
      include: ["look", "pay"],
      exclude: ["pay"],
      prefix: "s_",
    });
    expect(names()).toEqual(["s_look"]);
    expect(get("s_look").untrusted).toBe(false);
  });

  it.each(["include", "exclude"])("refuses a name in %s that the server lacks, and ends the server", async (option) => {
    const { options, pids } = shop();
    await expect(opened({ ...options, [option]: ["pai"] })).rejects.toThrow(
      `no tool "pai", which ${option} names. Its tools are: look, put, pay.`,
    );
    expect(pids().filter(isRunning)).toEqual([]);
  });

  it("adapts or leaves out a tool that cannot be used, and keeps the rest", async () => {
    const { options } = shop([
      definition("a b"),
      definition("a_b"),
      definition("two words"),
      { name: "bare" },
      definition("dangling", { inputSchema: { type: "object", properties: { a: { $ref: "#/nowhere" } } } }),
      definition("task", { execution: { taskSupport: "required" } }),
      definition("button", { _meta: { ui: { visibility: ["app"] } } }),
      { description: "nameless" },
    ]);
    const { names, logs, attempt } = await opened(options);
    expect(names()).toEqual(["a_b", "two_words", "bare"]);
    expect(logs.filter(({ level }) => level === "warn").map(({ tool }) => tool)).toEqual([
      "",
      "a b",
      "dangling",
      "task",
      "button",
    ]);
    expect(await attempt("two_words")).toBe("two words done");
  });

  it("follows list_changed, and keeps the object of an unchanged tool", async () => {
    const server = shop();
    const { get, call, names } = await opened(server.options);
    const [look, pay] = [get("look"), get("pay")];
    offer(server, [shopTools[0], definition("pay", { description: "new" }), definition("ship")]);
    await call("look", { announce: true });
    await eventually(() => expect(names()).toEqual(["look", "pay", "ship"]));
    expect(get("look")).toBe(look);
    expect(get("pay")).not.toBe(pay);
  });
});

it("notes what no vendor takes, and knows an image by its bytes", async () => {
  const { call } = await opened(shop().options);
  const jpeg = Buffer.from([255, 216, 255, 0]).toString("base64");
  const content = [
    { type: "audio", mimeType: "audio/wav", data: btoa("RIFF") },
    { type: "image", mimeType: "image/png", data: btoa("junk") },
    { type: "image", mimeType: "image/png", data: jpeg },
    { type: "resource", resource: { uri: "a:b", mimeType: "text/csv", blob: btoa("1,2") } },
  ];
  expect(await call("look", { result: { content, structuredContent: { rows: 1 } } })).toEqual([
    {
      type: "text",
      text: "[audio (audio/wav, 4 bytes) cannot be shown]\n[image (image/png, 4 bytes) cannot be shown]",
    },
    { type: "image", mediaType: "image/jpeg", data: jpeg },
    { type: "text", text: '[resource a:b]\n1,2\n{"rows":1}' },
  ]);
  expect(await call("look", { result: { content: [] } })).toEqual([{ type: "text", text: "(no output)" }]);
});

describe("a failed call", () => {
  it("is a ToolError only for a read when the server reports it", async () => {
    const { attempt } = await opened(shop().options);
    const result = { isError: true, content: [{ type: "text", text: "no" }] };
    const all = await Promise.all(["look", "put", "pay"].map((name) => attempt(name, { result })));
    expect(all).toEqual(["correctable: no", "unknown: no", "unknown: no"]);
    expect(await attempt("look", { throws: true })).toMatch(/^correctable: .*bad output/);
    expect(await attempt("pay", { throws: true })).toMatch(/^unknown: .*bad output/);
  });

  it("is transient for a read and of unknown outcome for a write when the server crashes", async () => {
    const { options, ledger } = shop();
    const { attempt } = await opened(options);
    expect(await attempt("look", { crash: true })).toMatch(/^transient: .*exited with code 7/);
    expect(await attempt("pay", { crash: true })).toMatch(/^unknown: .*exited with code 7/);
    expect(ledger()).toBe("start look start pay");
  });

  it("is cancelled at the server when it times out", async () => {
    const { options, ledger } = shop();
    const { perform } = await opened(options);
    const result = await perform("pay", { hang: true }, 300);
    expect(result).toMatchObject({ status: "timeout", error: { stillRunning: true } });
    await eventually(() => expect(ledger()).toBe("start pay cancelled"));
  });

  it("is not cut short by the SDK's own timeout", async () => {
    const { attempt } = await opened({ ...shop().options, timeoutMs: 600_000 });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const answer = attempt("pay", { hold: true });
    // The server answers in order, so the first call is under way once the second has returned.
    await attempt("look");
    await vi.advanceTimersByTimeAsync(120_000);
    await attempt("look", { release: true });
    expect(await answer).toBe("pay done");
  });
});

describe("after a crash", () => {
  it("concurrent calls share one new process, and one that cannot start has sent nothing", async () => {
    const { options, ledger, folder } = shop();
    const { attempt } = await opened(options);
    expect(await attempt("put", { crash: true })).toMatch(/^unknown: .*safe to repeat/);
    writeFileSync(join(folder, "broken"), "");
    expect(await attempt("pay")).toMatch(/^transient: .*code 3/);
    rmSync(join(folder, "broken"));
    await Promise.all([attempt("pay"), attempt("pay")]);
    expect(ledger()).toBe("start put start pay pay");
  });

  it("a tool that has changed meanwhile is not called", async () => {
    const server = shop();
    const { attempt } = await opened(server.options);
    await attempt("pay", { crash: true });
    offer(server, [definition("look")]);
    expect(await attempt("look")).toBe("transient: look changed before it could run.");
    expect(server.ledger()).toBe("start pay start");
  });
});

describe("the process", () => {
  it("is reported with its exit code and last words, without credentials, if it cannot start", async () => {
    const { options, folder } = shop();
    writeFileSync(join(folder, "broken"), "");
    await expect(opened({ ...options, env: { SHOP_TOKEN: "hunter2hunter2" } })).rejects.toMatchObject({
      code: "mcp_unavailable",
      message: expect.stringMatching(/"shop".*exited with code 3.*cannot log in with \[redacted\]$/s),
    });
  });

  it.each([
    [{ command: "./no-such-program" }, '"./no-such-program" was not found; install it'],
    [{ command: "./no-such-program --stdio" }, "was not found; put its arguments in args"],
    [{ cwd: "no-such-folder" }, "no-such-folder, does not exist"],
    [{ args: ["-e", "process.stdin.resume()"], startTimeoutMs: 100 }, "not ready within 100 ms"],
  ])("says why %j does not start", async (change, message) => {
    await expect(opened({ ...shop().options, ...change })).rejects.toThrow(message);
  });

  it("has its credentials registered, and its standard error in the debug log", async () => {
    const { options } = shop();
    const env = {
      GITHUB_PAT: "a",
      STRIPE_KEY: "b",
      DATABASE_URL: "postgres://app:c@db/shop",
      TOKEN_FILE: "/run/token",
      GOOGLE_APPLICATION_CREDENTIALS: "/etc/google.json",
      MAX_TOKENS: 5,
      AUTHOR: "someone",
    };
    const { secrets, logs } = await opened({ ...options, env, args: [shopServer, "--api-key", "d", "--root=/srv"] });
    expect(new Set(secrets)).toEqual(new Set(["a", "b", "c", "d", btoa("app:c")]));
    const debug = () => logs.filter(({ level }) => level === "debug").map(({ text }) => text);
    await eventually(() => expect(debug().join("")).toContain("a note on standard error"));
  });

  it.skipIf(process.platform === "win32")("ends on close, behind a wrapper and deaf to SIGTERM", async () => {
    const { options, pids } = shop();
    const args = ["-c", '"$0" "$1"; true', process.execPath, shopServer];
    const { tools } = await opened({ ...options, command: "sh", args, env: { STUBBORN: 1 } });
    expect(pids().filter(isRunning)).toHaveLength(2);
    await tools.close();
    expect(pids().filter(isRunning)).toEqual([]);
  });
});

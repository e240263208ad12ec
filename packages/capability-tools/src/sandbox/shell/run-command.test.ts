import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { folders, skipsBubblewrap, sleeper } from "../sandbox.fixture.ts";
import { runCommand } from "./run-command.ts";

const limits = { timeoutMs: 30_000, maxOutputChars: 4_000 };
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });

function stubEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

for (const sandbox of [true, false]) {
  describe.skipIf(sandbox ? skipsBubblewrap : process.platform !== "linux")(`with sandbox: ${sandbox}`, () => {
    const run = (command, options = {}, signal = undefined) =>
      runCommand(command, { ...limits, root: folders().root, sandbox, ...options }, signal);

    it("gives the exit code and both streams in order, and has no input", async () => {
      const result = await run("cat; echo 一; echo 2 >&2; echo 3 > /dev/stderr; echo 4; exit 7");
      expect(result).toEqual({ exitCode: 7, output: "一\n2\n3\n4\n", timedOut: false });
      expect((await run("kill -9 $$")).exitCode).toBe(137);
    });

    it("passes on only the variables that it was given", async () => {
      stubEnv("OF_THE_HOST", "hidden");
      expect((await run('echo "$OF_THE_HOST|$GIVEN"', { env: { GIVEN: "a b" } })).output).toBe("|a b\n");
    });

    it("keeps the start and the end of long output", async () => {
      const { output } = await run("echo start; yes | head -c 5000000; echo -n 'the end'", { maxOutputChars: 14 });
      expect(output).toBe("start\ny\n[4999999 characters left out]\nthe end");
    });

    it("stops at the timeout", async () => {
      const { sleep, count } = sleeper();
      const result = await run(`trap '' TERM; echo begun; ${sleep} & ${sleep}`, { timeoutMs: 1_000 });
      expect(result).toEqual({ exitCode: null, output: "begun\n", timedOut: true });
      await eventually(() => expect(count()).toBe(0));
    });

    it("kills the whole tree on abort", async () => {
      const { sleep, count } = sleeper();
      const controller = new AbortController();
      const result = run(`echo begun; (${sandbox ? "setsid" : ""} ${sleep} &); ${sleep}`, {}, controller.signal);
      await eventually(() => expect(count()).toBe(2));
      controller.abort();
      expect(await result).toEqual({ exitCode: null, output: "begun\n", timedOut: false });
      await eventually(() => expect(count()).toBe(0));
    });

    it("stops a command that is still starting", async () => {
      const { sleep, count } = sleeper();
      for (const timeoutMs of [1, 3, 6, 10]) expect((await run(sleep, { timeoutMs })).timedOut).toBe(true);
      await eventually(() => expect(count()).toBe(0));
    });

    it("neither waits for nor leaves what a command put in the background", async () => {
      const { sleep, count } = sleeper();
      const untilStarted = "until grep -qs ^sleep /proc/$!/comm; do :; done";
      expect(await run(`${sleep} & ${untilStarted}; echo done`)).toEqual({
        exitCode: 0,
        output: "done\n",
        timedOut: false,
      });
      await eventually(() => expect(count()).toBe(0));
    });

    it("says so when a command cannot start", async () => {
      await expect(run("a\0b")).rejects.toMatchObject({ name: "ToolError", message: expect.stringMatching(/NUL/) });
      await expect(run("x".repeat(100_001))).rejects.toThrow(/100000 bytes/);
      await expect(run("true", { root: join(folders().root, "gone") })).rejects.toThrow(/folder is gone/);
    });
  });
}

describe.skipIf(skipsBubblewrap)("confinement", () => {
  const outputOf = async (command, options) => (await runCommand(command, { ...limits, ...options })).output;

  it("writes only to the root, and reads only that and the mounts", async () => {
    const { base, root } = folders({ "private.txt": "private", "shared/a": "shared", "work/kept/b": "kept" });
    symlinkSync(join(base, "private.txt"), join(root, "link"));
    const command = `exec 2> /dev/null; cat ../private.txt link ../shared/a kept/b
      for file in made ../private.txt ../shared/a kept/b; do echo changed > $file; done`;
    expect(await outputOf(command, { root, mounts: [join(base, "shared"), join(root, "kept")] })).toBe("sharedkept");
    const contents = ["work/made", "private.txt", "shared/a", "work/kept/b"].map((name) =>
      readFileSync(join(base, name), "utf8"),
    );
    expect(contents).toEqual(["changed\n", "private", "shared", "kept"]);
  });

  it("cannot write to a read-only root", async () => {
    const { root } = folders();
    expect(await outputOf("touch made", { root, readOnly: true })).toMatch(/Read-only file system/);
  });

  it("has nothing else mounted writable but bounded scratch space and devices", async () => {
    const table = await outputOf("cut -d ' ' -f 2,4 /proc/self/mounts | grep ' rw'", { root: folders().root });
    const others = table
      .split("\n")
      .filter((line) => !/^\/dev\/(null|zero|full|u?random|tty|pts) |\/work |^$/.test(line));
    expect(others).toEqual([
      expect.stringMatching(/^\/tmp .*size=262144k/),
      expect.stringMatching(/^\/dev\/shm .*size=65536k/),
    ]);
  });

  it("fills /tmp at its bound, and starts the next command with an empty one", async () => {
    const { root } = folders();
    expect(await outputOf("head -c 257M /dev/zero > /tmp/big", { root })).toMatch(/No space left/);
    expect(await outputOf("ls /tmp/big", { root })).toMatch(/No such file/);
  });

  it("has no capabilities, no way to new ones, and processes and a session of its own", async () => {
    const command =
      "grep CapEff /proc/self/status; unshare -U true 2> /dev/null || echo refused; cut -d ' ' -f 1,6 /proc/$$/stat; test -e /run || echo none";
    expect(await outputOf(command, { root: folders().root })).toMatch(/^CapEff:\s0+\nrefused\n2 [12]\nnone\n$/);
  });

  it.each(["port", "socket"])("cannot reach a server's %s, which an unconfined command can", async (kind) => {
    const { base, root } = folders();
    const server = createServer((socket) => socket.end("reached"));
    const address = kind === "port" ? { host: "127.0.0.1", port: 0 } : { path: join(base, "s") };
    await new Promise((resolve) => server.listen(address, resolve));
    onTestFinished(() => void server.close());
    const env = { TARGET: JSON.stringify({ ...address, port: server.address().port }) };
    const command = `node -e 'net.connect(JSON.parse(process.env.TARGET)).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;
    expect(await outputOf(command, { root, env, sandbox: false })).toBe("reached");
    expect(await outputOf(command, { root, env })).toMatch(/^(ECONNREFUSED|ENOENT)\n$/);
  });

  it("runs this Node's tests", async () => {
    const { root } = folders({ "work/a.test.mjs": 'import test from "node:test"; test("a", () => {});' });
    expect(await outputOf("node -v; node --test", { root })).toMatch(new RegExp(`^${process.version}\n.*pass 1`, "s"));
  });

  it("runs nothing of the root's outside the sandbox", async () => {
    const script = "#!/bin/sh\necho > ../outside\n";
    const { base, root } = folders({ "work/bwrap": script, "work/start-up": script });
    stubEnv("PATH", `${root}:.:${process.env.PATH}`);
    expect(await outputOf("echo ran", { root, env: { BASH_ENV: join(root, "start-up") } })).toMatch(/ran/);
    expect(existsSync(join(base, "outside"))).toBe(false);
  });
});

import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { call, folders, skipsBubblewrap } from "../sandbox.fixture.ts";
import { shell } from "./shell.ts";

const hostAt = (baseDir) => ({ baseDir, addSecrets() {} });
async function loaded(options, baseDir) {
  const tool = shell(options);
  await tool.load(hostAt(baseDir));
  return tool;
}

it("is a read only when the sandbox makes it one, and always asks without the sandbox", () => {
  expect(shell({ root: "." })).toMatchObject({ effect: "write", needsApproval: undefined });
  expect(shell({ root: ".", readOnly: true }).effect).toBe("read");
  const unconfined = shell({ root: ".", sandbox: false });
  expect(unconfined).toMatchObject({ effect: "write", needsApproval: true, alwaysAsks: true });
});

it("has another version whenever commands can reach something else", () => {
  const changes = [{}, { root: "b" }, { sandbox: false }, { readOnly: true }, { mounts: ["c"] }, { env: { A: "1" } }];
  expect(new Set(changes.map((change) => shell({ root: "a", ...change }).version)).size).toBe(changes.length);
});

it.each([
  [{}, "bwrap is not on PATH"],
  [{ "bin/bwrap": "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1" }, "bwrap: No permissions"],
])("refuses to load without a working bubblewrap (%#)", async (files, cause) => {
  const { base } = folders(files);
  vi.stubEnv("PATH", join(base, "bin"));
  onTestFinished(() => void vi.unstubAllEnvs());
  const message = expect.stringMatching(`${cause}.*apt install bubblewrap.*sandbox: false`);
  await expect(loaded({ root: "work" }, base)).rejects.toMatchObject({ code: "invalid_config", message });
  const unconfined = await loaded({ root: "work", sandbox: false }, base);
  expect(await call(unconfined, { command: "echo hi" })).toBe("Exit code 0.\nhi");
});

it.each([
  [{ root: "missing" }, /missing is not a folder/],
  [{ root: "work/a/b/file" }, /file is not a folder/],
  [{ root: "/" }, /nothing outside/],
  [{ root: "work", mounts: ["missing"] }, /missing is not a folder/],
  [{ root: "work", mounts: ["work/a/b"] }, /directly in it/],
  [{ root: "work", mounts: ["work/link"] }, /not a link/],
])("refuses the folders of %j", async (options, message) => {
  const { base, root } = folders({ "work/a/b/file": "" });
  symlinkSync(base, join(root, "link"));
  await expect(loaded(options, base)).rejects.toThrow(message);
});

describe.skipIf(skipsBubblewrap)("under bubblewrap", () => {
  it("finds relative folders from the host's, and keeps to one root", async () => {
    const [one, other] = [folders({ "shared/a": "shared" }), folders({ "shared/a": "" })];
    const options = { root: "work", mounts: ["shared"] };
    const tool = await loaded(options, one.base);
    expect(await call(tool, { command: "pwd; cat ../shared/a; exit 3" })).toBe(`Exit code 3.\n${one.root}\nshared`);
    expect(tool.version).not.toBe((await loaded(options, other.base)).version);
    await tool.load(hostAt(one.base));
    await expect(tool.load(hostAt(other.base))).rejects.toThrow(/one for each runtime/);
  });

  it("runs without being loaded only if it need not guess a folder", async () => {
    expect(await call(shell({ root: folders().root }), { command: "true" })).toBe("Exit code 0. No output.");
    await expect(call(shell({ root: "." }), { command: "true" })).rejects.toThrow(/absolute/);
  });

  it("starts nothing once it has been aborted", async () => {
    const tool = await loaded({ root: "work" }, folders().base);
    expect(await call(tool, { command: "echo ran" }, AbortSignal.abort())).toMatch(/stopped before.*No output/);
  });
});

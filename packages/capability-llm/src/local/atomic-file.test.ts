import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { writeAtomically } from "./atomic-file.ts";
import { temporaryFolder } from "./tiny-model.fixture.ts";

async function* thenFullDisk(): AsyncGenerator<Uint8Array> {
  yield Buffer.from("GGUF");
  throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: "write" });
}

it("explains a full disk and gives the space back", async () => {
  const folder = await temporaryFolder();
  await expect(writeAtomically(join(folder, "a.gguf"), thenFullDisk())).rejects.toThrow(/is full.*BELAY_CACHE_DIR/);
  expect(await readdir(folder)).toEqual([]);
});

it("explains a cache folder that cannot be made", async () => {
  const file = join(await temporaryFolder(), "file");
  await writeFile(file, "");
  await expect(writeAtomically(join(file, "a.gguf"), thenFullDisk())).rejects.toThrow(/Cannot write.*BELAY_CACHE_DIR/);
});

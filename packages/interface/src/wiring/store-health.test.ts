import { openStore } from "@agent/infra";
import { expect, it, onTestFinished } from "vitest";
import { hostRuntime } from "../hosted.ts";

/** A runtime on a store that has room only for appends of `disk.room` characters. */
async function onDisk(more = () => ({})) {
  const [inner, disk] = [await openStore("memory"), { room: Infinity }];
  const append = async (session, batch) => {
    if (batch.events.join().length > disk.room) throw new Error("full");
    return inner.append(session, batch);
  };
  const hosted = await hostRuntime({ agents: [], store: { ...inner, append, ...more(disk) } });
  onTestFinished(() => hosted.runtime.close());
  return { hosted, disk, inner };
}

it("fails from a failed append until one as large can be stored, whatever smaller ones do", async () => {
  const { hosted, disk, inner } = await onDisk();
  disk.room = 500_000;
  await hosted.checkWrites();
  await expect(hosted.updateNote("large", () => "x".repeat(600_000))).rejects.toThrow("full");
  await expect(hosted.checkWrites()).rejects.toThrow("full");
  await hosted.updateNote("small", () => "x");
  await expect(hosted.checkWrites()).rejects.toThrow("full");
  disk.room = 700_000;
  await hosted.checkWrites();
  expect(await inner.sessions({ limit: 9 })).toHaveLength(1);
});

it("sees a fault begin and end with no traffic, and is not content with room for a tiny write", async () => {
  const { hosted, disk } = await onDisk((disk) => ({
    checkWritable: async () => void (disk.room === 0 && (await Promise.reject(new Error("full")))),
  }));
  for (disk.room of [0, 4_096]) await expect(hosted.checkWrites()).rejects.toThrow("full");
  disk.room = Infinity;
  await expect(hosted.checkWrites()).resolves.toBeUndefined();
});

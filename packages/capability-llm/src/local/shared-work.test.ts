import { expect, it, vi } from "vitest";
import { sharedWork } from "./shared-work.ts";

const never = new AbortController().signal;

it("goes on for the other callers when one aborts, and remembers the result", async () => {
  const share = sharedWork<string>();
  let finish = (): void => {};
  const work = vi.fn(
    (signal: AbortSignal) =>
      new Promise<string>((resolve) => {
        finish = () => resolve(signal.aborted ? "aborted" : "done");
      }),
  );
  const stop = new AbortController();
  const [leaving, staying] = [share("k", stop.signal, work), share("k", never, work)];
  stop.abort(new Error("enough"));
  await expect(leaving).rejects.toThrow("enough");
  finish();
  expect([await staying, await share("k", never, work)]).toEqual(["done", "done"]);
  expect(work).toHaveBeenCalledOnce();
});

it("aborts the work when its last caller leaves, and starts afresh for the next", async () => {
  const share = sharedWork<string>();
  const work = vi.fn((_: AbortSignal) => new Promise<string>(() => {}));
  const stop = new AbortController();
  const leaving = share("k", stop.signal, work);
  stop.abort(new Error("enough"));
  await expect(leaving).rejects.toThrow("enough");
  expect(work.mock.lastCall?.[0].aborted).toBe(true);
  expect(await share("k", never, async () => "again")).toBe("again");
});

it("forgets a failure", async () => {
  const share = sharedWork<string>();
  await expect(share("k", never, () => Promise.reject(new Error("offline")))).rejects.toThrow("offline");
  expect(await share("k", never, async () => "again")).toBe("again");
});

import { expect, it } from "vitest";
import { settle } from "../../harness.fixture.ts";
import { BytesInFlight } from "./in-flight.ts";

/** `ask` names its work by its scope and a number, and `started` lists the work that has begun. */
function withLimit(limit) {
  const [inFlight, started, ends] = [new BytesInFlight(() => limit), [], new Map()];
  const ask = (name, bytes, signal = new AbortController().signal) =>
    inFlight.holding(bytes, name[0], signal, () => {
      started.push(name);
      return new Promise((resolve, reject) => ends.set(name, { resolve, reject }));
    });
  const end = (name) =>
    settle()
      .then(() => ends.get(name).resolve())
      .then(settle);
  return { started, ask, end, ends };
}

it("keeps room for a quiet scope while another floods, and gives freed room to the scope that holds least", async () => {
  const { started, ask, end } = withLimit(120);
  for (const name of ["a1", "a2", "a3", "a4", "a5", "b1", "b2"]) void ask(name, 30);
  await end("a1");
  expect(started).toEqual(["a1", "a2", "a3", "b1"]);
  await end("a2");
  await end("b1");
  expect(started.slice(4)).toEqual(["a4", "b2"]);
});

it("does work that is over the limit by itself, and lets no smaller work pass it", async () => {
  const { started, ask, end } = withLimit(100);
  void [ask("a1", 10), ask("b1", 150), ask("c1", 10)];
  await end("a1");
  expect(started).toEqual(["a1", "b1"]);
  await end("b1");
  expect(started).toEqual(["a1", "b1", "c1"]);
});

it("frees the room of work that fails, and the place of work that is aborted while it waits", async () => {
  const { started, ask, ends } = withLimit(100);
  const aborter = new AbortController();
  const [failing, aborted] = [ask("a1", 100), ask("b1", 100, aborter.signal)];
  void ask("c1", 100);
  aborter.abort(new Error("stopped"));
  await expect(aborted).rejects.toThrow("stopped");
  ends.get("a1").reject(new Error("failed"));
  await expect(failing).rejects.toThrow("failed");
  await settle();
  expect(started).toEqual(["a1", "c1"]);
});

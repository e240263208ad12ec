import { expect, it } from "vitest";
import { Bus } from "./bus.ts";
import { BusRelay } from "./bus-relay.ts";
import { ReaderText } from "./reader-text.ts";

const clock = { now: () => 0, after: (_, callback) => setImmediate(callback) };

/** A process that drives the session "s", and one that watches it. */
function pair() {
  const line = { isDown: false, listeners: [] };
  const relay = (own) => ({
    listen: (listener) => void line.listeners.push(listener),
    send: async (message) => line.isDown || line.listeners[1 - own].onMessage(message),
  });
  const bus = new Bus();
  const [driver, watcher] = [
    new BusRelay(relay(0), clock, new Bus(), () => true),
    new BusRelay(relay(1), clock, bus, () => false),
  ];
  const heard = [];
  let before = "";
  const say = async (...texts) => {
    for (const text of texts) {
      driver.sendDelta("s", { type: "text", run: "r", seq: 3, before, text });
      before += text;
    }
    await driver.flush();
    await watcher.flush();
  };
  const watch = () => bus.subscribe("s", ({ kind, delta }) => heard.push(delta ? [delta.before, delta.text] : kind));
  return { line, driver, heard, say, watch };
}

it("gathers deltas, and sends them before the append that follows", async () => {
  const { driver, heard, say, watch } = pair();
  watch();
  await say("a", "b");
  const said = say("c");
  driver.sendMoved("s");
  await said;
  expect(heard).toEqual([["", "ab"], ["ab", "c"], "moved"]);
});

it("gives a process that joins late, or missed some, the rest with nothing doubled", async () => {
  const { line, heard, say, watch } = pair();
  await say("a");
  watch();
  for (const text of "bcdef") {
    line.isDown = text === "d";
    await say(text);
  }
  line.listeners[1].onGap();
  expect(heard).toEqual([["", "abc"], ["abc", "def"], "moved"]);
});

it("shows no delta of an attempt that has been replaced", () => {
  const shown = [];
  const live = new ReaderText(clock, ({ data }) => shown.push(data.text));
  live.onEvent({ type: "model.started", id: "7", runId: "r", data: {} }, false);
  for (const [seq, text] of [
    [3, "stale"],
    [7, "fresh"],
  ])
    live.onDelta({ type: "text", run: "r", seq, before: "", text });
  expect(shown).toEqual(["fresh"]);
});

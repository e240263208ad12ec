import { ToolError } from "@agent/contracts";
import { gate } from "@agent/test-kit";
import { expect, it, vi } from "vitest";
import { attemptWith } from "./execute.fixture.ts";

async function* sending() {
  yield "working";
  await Promise.resolve();
  yield "sent";
}

it.each([
  ["an async generator", sending],
  ["a function that returns one", () => sending()],
  ["a promise of one", async () => sending()],
  [
    "a generator",
    function* () {
      yield* ["working", "sent"];
    },
  ],
  [
    "a generator that yields promises",
    function* () {
      yield Promise.resolve("sent");
    },
  ],
  [
    "a generator that returns a value",
    async function* () {
      yield "working";
      return "sent";
    },
  ],
  [
    "a generator that returns another",
    function* () {
      yield "starting";
      return sending();
    },
  ],
])("runs %s to its end, and takes its last value", async (_, execute) => {
  expect((await attemptWith(execute)).output.content).toEqual([{ type: "text", text: "sent" }]);
});

it("treats what a generator throws as what a function throws", async () => {
  const failWith = (error) =>
    attemptWith(async function* () {
      yield "working";
      throw error;
    });
  expect((await failWith(new Error("boom"))).error).toEqual({
    class: "correctable",
    code: "tool_threw",
    message: "boom",
  });
  expect((await failWith(new ToolError("no"))).error.noEffect).toBe(true);
});

it("closes a generator at its next yield after a cancellation, and leaves the outcome unknown", async () => {
  const [cancel, late, send, cleanUp] = [
    new AbortController(),
    gate(),
    vi.fn(),
    vi.fn(() => {
      throw new ToolError("no");
    }),
  ];
  async function* execute() {
    try {
      cancel.abort();
      yield "working";
      send();
    } finally {
      cleanUp();
    }
  }
  const result = await attemptWith(execute, { signal: cancel.signal, onLate: late.open });
  expect([result.status, result.error.stillRunning, result.error.noEffect]).toEqual(["cancelled", true, undefined]);
  const { status, error } = await late.opened;
  expect([status, error.noEffect, send.mock.calls.length, cleanUp.mock.calls.length]).toEqual([
    "failure",
    undefined,
    0,
    1,
  ]);
});

it("times out a generator that never waits and never ends", async () => {
  const late = gate();
  function* execute() {
    for (;;) yield "working";
  }
  expect((await attemptWith(execute, { timeoutMs: 1, onLate: late.open })).status).toBe("timeout");
  expect((await late.opened).status).toBe("failure");
});

it("hands over the late result of a generator that was in its last step", async () => {
  const [cancel, sent, late] = [new AbortController(), gate(), gate()];
  async function* execute() {
    yield "working";
    cancel.abort();
    return await sent.opened;
  }
  expect((await attemptWith(execute, { signal: cancel.signal, onLate: late.open })).status).toBe("cancelled");
  sent.open(new Response("sent"));
  expect((await late.opened).output.content).toEqual([{ type: "text", text: "sent" }]);
});

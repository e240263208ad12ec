import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { bearer, framesIn, keys, served } from "../server.fixture.ts";

async function opened({ url }, options = { headers: bearer("acme") }, protocols = []) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/v1/ws`, protocols, options);
  const heard = [];
  socket.on("message", (bytes) => heard.push(JSON.parse(bytes)));
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  let read = 0;
  /** Sends, and gives the next message of that type. */
  async function until(type, command) {
    if (command) socket.send(typeof command === "string" ? command : JSON.stringify(command));
    const place = () => heard.findIndex((one, at) => at >= read && one.type === type);
    await expect.poll(place).not.toBe(-1);
    read = place() + 1;
    return heard[read - 1];
  }
  return { socket, heard, until, stored: () => heard.flatMap(({ event }) => (event?.id ? event : [])) };
}

it("starts a run, streams it, and goes on after an answer with nothing missed or doubled", async () => {
  const server = await served({ keys });
  const { until, stored, heard } = await opened(server);
  const { run } = await until("outcome", { type: "start", ref: 1, agent: "support", input: "refund 5" });
  expect([heard[0].type, heard[0].ref, run.status]).toEqual(["accepted", 1, "paused"]);
  const done = await until("outcome", {
    type: "answer",
    interruptId: run.interrupts[0].id,
    answer: { type: "approve" },
  });
  expect([done.run.output, server.refunds]).toEqual(["Result: paid", [5]]);
  expect(stored()).toEqual(framesIn((await server.api(`/v1/runs/${run.runId}/events`)).body));
});

it("can be left without cancelling, rejoined, and used to cancel", async () => {
  const server = await served({ keys });
  const first = await opened(server);
  await first.until("accepted", { type: "start", agent: "support", input: "slow", runId: "r" });
  await expect.poll(() => first.stored().at(-1)?.type).toBe("model.started");
  first.socket.terminate();
  const second = await opened(server, {}, ["belay", `key.${Buffer.from(keys[1].key).toString("base64url")}`]);
  expect(
    (await second.until("accepted", { type: "subscribe", runId: "r", after: first.stored().at(-1).id })).run.status,
  ).toBe("running");
  expect((await second.until("outcome", { type: "cancel", runId: "r" })).run.status).toBe("cancelled");
  expect([...first.stored(), ...second.stored()]).toEqual(framesIn((await server.api("/v1/runs/r/events")).body));
  second.socket.terminate();
  await expect.poll(async () => (await server.api("/metrics")).body).toContain("belay_open_streams 0");
});

it("holds to keys, scopes, origins and limits", async () => {
  const server = await served({ keys });
  await expect(opened(server, {})).rejects.toThrow("401");
  await expect(opened(server, { headers: bearer("acme"), origin: "https://other.example" })).rejects.toThrow("403");
  const { interrupts } = await server.run("refund 5", { runId: "r" }, server.as("acme"));
  const approve = { type: "answer", ref: "a", interruptId: interrupts[0].id, answer: { type: "approve" } };
  for (const [key, command, code] of [
    ["runner", approve, "forbidden"],
    ["rival", approve, "unknown_interrupt"],
    ["rival", { type: "subscribe", runId: "r" }, "unknown_run"],
    ["acme", { type: "dance" }, "invalid_input"],
    ["acme", "[".repeat(65), "too_deep"],
  ]) {
    const { until } = await opened(server, { headers: bearer(key) });
    expect(await until("error", command)).toEqual({
      type: "error",
      ref: command.ref,
      error: { code, message: expect.any(String) },
    });
  }
  const { socket } = await opened(server);
  socket.send(" ".repeat(10_000_001));
  expect([(await once(socket, "close"))[0], server.refunds]).toEqual([1009, []]);
});

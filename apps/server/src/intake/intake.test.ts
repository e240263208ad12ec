import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { httpApp } from "../http/app.ts";
import { sockets } from "../protocols/socket.ts";
import { bearer, gate, keys, served } from "../server.fixture.ts";
import { Intake } from "./intake.ts";

/** A server with 1 MB of room for arriving bytes, and as much for parsed values. */
async function cramped() {
  const server = await served({ keys });
  const intake = new Intake(2_000_000);
  const app = httpApp(server.service, intake);
  const post = (name, body, path = "/v1/runs?wait=true") =>
    app.fetch(
      new Request(`http://localhost${path}`, {
        method: "POST",
        body,
        headers: { host: "localhost", ...bearer(name) },
        duplex: "half",
      }),
    );
  return { ...server, intake, post };
}
const bodyOf = (length, input = "hi") => JSON.stringify({ agent: "support", input, data: "x".repeat(length) });

it("refuses the scope whose slow bodies fill its share, serves the rest, and frees the room of a client that left", async () => {
  const { post } = await cramped();
  const [arrived, left] = [gate(), gate()];
  async function* stalls() {
    yield Buffer.alloc(700_000, " ");
    arrived.open();
    await left.opened;
    throw new Error("aborted");
  }
  const slow = post("acme", stalls());
  await arrived.opened;
  const status = async (name, length) => (await post(name, bodyOf(length))).status;
  expect([await status("runner", 100_000), await status("acme", 10), await status("rival", 100_000)]).toEqual([
    429, 200, 200,
  ]);
  left.open();
  expect([(await slow).status, await status("acme", 100_000)]).toEqual([400, 200]);
});

it("keeps a large body's room until its run has stopped, and makes the next one wait for it", async () => {
  const { post, held, api } = await cramped();
  expect((await post("acme", bodyOf(150_000, "slow"), "/v1/runs")).status).toBe(202);
  const next = post("acme", bodyOf(150_000));
  expect((await post("rival", bodyOf(50_000))).status).toBe(200);
  expect((await api("/v1/runs?scope=acme")).body.items).toHaveLength(1);
  held.open();
  expect((await next).status).toBe(200);
});

it("needs less room for a photo once its run is stored", async () => {
  const { post, held, api } = await cramped();
  const photo = { type: "image", mediaType: "image/jpeg", data: Buffer.alloc(75_000, 200).toString("base64") };
  const body = JSON.stringify({ agent: "support", input: [{ type: "text", text: "slow" }, photo] });
  const waiting = [post("acme", body), post("acme", body), post("acme", body)];
  await expect.poll(async () => (await api("/v1/runs")).body.items).toHaveLength(3);
  held.open();
  expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([200, 200, 200]);
});

it.each(["ends", "is left"])("frees a stream's room when it %s", async (how) => {
  const { post } = await cramped();
  const body = JSON.stringify({
    model: "sum",
    stream: true,
    messages: [{ role: "user", content: "hi" }],
    user: "x".repeat(150_000),
  });
  for (let count = 0; count < 2; count++) {
    const response = await post("acme", body, "/v1/chat/completions");
    expect(response.status).toBe(200);
    if (how === "ends") expect(await response.text()).toContain("[DONE]");
    else await response.body.cancel();
  }
});

it("gives up on a body for which no room is freed", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const intake = new Intake(2_000_000);
  const text = Buffer.from(bodyOf(150_000));
  await intake.open("a").parse(text);
  const second = intake
    .open("a")
    .parse(text)
    .catch(({ code }) => code);
  await vi.advanceTimersByTimeAsync(5_000);
  expect(await second).toBe("too_many_bodies");
});

it("closes a socket whose unfinished message outgrows its scope's share", async () => {
  const { service, intake } = await cramped();
  const server = createServer().on("upgrade", sockets(service, intake, "/ws").upgrade);
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}/ws`, { headers: bearer("acme") });
  await once(socket, "open");
  const closed = new Promise((resolve) => socket.on("error", () => {}).on("close", resolve));
  socket.send(Buffer.alloc(800_000), { fin: false });
  await closed;
  await expect.poll(() => intake.open("acme").grow(700_000)).toBeUndefined();
});

import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { post } from "./post.ts";

afterEach(() => vi.useRealTimers());

const answer = (response) => response.end("ok");
const drop = (response) => response.socket.resetAndDestroy();

/** Meets its nth request with the nth handler. */
async function serve(...handlers) {
  let requests = 0;
  const server = createServer((request, response) => request.resume().on("end", () => handlers[requests++](response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = new URL(`http://127.0.0.1:${server.address().port}`);

  async function ask(onPiece) {
    let text = "";
    await post({ label: "m", url, headers: {}, idleTimeoutMs: 60_000 }, "{}", new AbortController().signal, (piece) => {
      text += piece;
      onPiece?.();
      return false;
    });
    // By then the connection is free again.
    await new Promise(setImmediate);
    return text;
  }
  return { ask, requests: () => requests };
}

it("sends a request again if the server has closed the kept connection", async () => {
  const { ask, requests } = await serve(answer, drop, answer);
  expect([await ask(), await ask(), requests()]).toEqual(["ok", "ok", 3]);
});

it("sends it again only once", async () => {
  const { ask, requests } = await serve(answer, answer, drop, drop, answer);
  await Promise.all([ask(), ask()]);
  await expect(ask()).rejects.toMatchObject({ code: "connection_failed", class: "transient" });
  expect(requests()).toBe(4);
});

it("reports a new connection that is dropped", async () => {
  const { ask, requests } = await serve(drop, answer);
  await expect(ask()).rejects.toMatchObject({ code: "connection_failed" });
  expect(requests()).toBe(1);
});

it("reports a kept connection that is dropped once the server has begun to answer", async () => {
  const begun = [];
  const begin = (response) => begun.push(response) && response.write("o");
  const { ask, requests } = await serve(answer, begin, answer);
  await ask();
  await expect(ask(() => drop(begun[0]))).rejects.toMatchObject({ code: "connection_failed" });
  expect(requests()).toBe(2);
});

it("reports a kept connection that is dropped once the server has had time to work", async () => {
  const dropLate = (response) => {
    vi.setSystemTime(Date.now() + 5000);
    drop(response);
  };
  const { ask, requests } = await serve(answer, dropLate, answer);
  await ask();
  await expect(ask()).rejects.toMatchObject({ code: "connection_failed" });
  expect(requests()).toBe(2);
});

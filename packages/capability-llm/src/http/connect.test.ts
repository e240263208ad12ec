import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { post } from "./post.ts";

async function serve(handler) {
  const server = createServer((request, response) => request.resume().on("end", () => handler(request, response)));
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 1024 }), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

function ask(address, more = {}) {
  const endpoint = { label: "m", url: new URL(address), headers: {}, idleTimeoutMs: 60_000, ...more };
  return post(endpoint, "{}", new AbortController().signal, () => false);
}

it("keeps a connection for each of 300 concurrent runs", async () => {
  const runs = 300;
  const sockets = new Set();
  const waiting = [];
  const host = await serve((request, response) => {
    sockets.add(request.socket);
    if (waiting.push(response) === runs) for (const held of waiting.splice(0)) held.end("ok");
  });

  for (let step = 0; step < 2; step++) {
    await Promise.all(Array.from({ length: runs }, () => ask(`http://${host}`)));
    await new Promise(setImmediate);
  }
  expect(sockets.size).toBe(runs);
});

it.each([
  ["p%40ss", "p@ss"],
  ["50%off", "50%off"],
  ["5%-sésame", "5%-sésame"],
])("sends the password %s of an address, directly and through a proxy", async (written, meant) => {
  const logins = [];
  const host = await serve((request, response) => {
    logins.push(request.headers.authorization);
    response.end("ok");
  });

  await ask(`http://me:${written}@${host}`);
  await ask(`http://me:${written}@${host}`, { proxy: new URL(`http://${host}`) });
  await ask(`http://me:${written}@${host}`, { headers: { authorization: "Bearer key" } });
  const basic = `Basic ${Buffer.from(`me:${meant}`).toString("base64")}`;
  expect(logins).toEqual([basic, basic, "Bearer key"]);
});

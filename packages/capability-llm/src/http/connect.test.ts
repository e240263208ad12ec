import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { expect, it, onTestFinished } from "vitest";
import { connectorFor } from "./connect.ts";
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

it("gives a request its tunnel only after the handshake, since Node drops a socket with unread bytes", async () => {
  // A shared key stands in for a certificate.
  const psk = Buffer.alloc(32, 1);
  const vendor = createSecureServer({ pskCallback: () => psk }, (_, response) => response.end("ok"));
  const proxy = createServer().on("connect", (_, client) => {
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    vendor.emit("connection", client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const host = `127.0.0.1:${proxy.address().port}`;

  const send = await connectorFor(new URL(`https://${host}`), new URL(`http://${host}`));
  const request = send(new URL(`https://${host}`), { pskCallback: () => ({ psk, identity: "test" }) }).end();
  onTestFinished(() => void request.destroy());
  const [socket] = await once(request, "socket");
  const peerFinished = socket.getPeerFinished();
  const [response] = await once(request, "response");
  expect([peerFinished, response.statusCode]).toEqual([expect.any(Buffer), 200]);
});

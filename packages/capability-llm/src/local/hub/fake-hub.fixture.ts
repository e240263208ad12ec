import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export type FakeHub = {
  url: string;
  requests: IncomingMessage[];
  /** Replace it to make downloads misbehave. */
  send(response: ServerResponse, bytes: Buffer, path: string): void;
};

/** A model hub on loopback, closed when the test ends. A repository is its files, or the status that it answers. */
export async function fakeHub(repos: Record<string, Record<string, Buffer> | number>): Promise<FakeHub> {
  const hub: FakeHub = { url: "", requests: [], send: (response, bytes) => response.end(rest(response, bytes)) };
  const server = createServer((request, response) => {
    hub.requests.push(request);
    const path = request.url ?? "";
    const [, repo = "", name] = /^(?:\/api\/models)?\/(.+)\/(?:tree|resolve)\/main(?:\/(.+))?$/.exec(path) ?? [];
    const files = repos[repo] ?? 404;
    if (typeof files === "number") response.writeHead(files).end();
    else if (name === undefined) response.end(JSON.stringify(Object.entries(files).map(listed)));
    else hub.send(response, files[decodeURIComponent(name)] ?? Buffer.of(), path);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return hub;
}

/** The part of a file that the request asks for, with the status that goes with it. */
export function rest(response: ServerResponse, bytes: Buffer): Buffer {
  const start = Number(/^bytes=(\d+)-$/.exec(response.req.headers.range ?? "")?.[1] ?? 0);
  if (start > 0) response.statusCode = 206;
  return bytes.subarray(start);
}

function listed([path, bytes]: [string, Buffer]): object {
  return { type: "file", path, size: bytes.length, lfs: { oid: createHash("sha256").update(bytes).digest("hex") } };
}

import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { project } from "./project.fixture.ts";

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

const answer = (_, response) => response.end('{"choices":[{"message":{"content":"Hello."}}]}');

/** A vendor behind TLS, and a proxy that wants a password. Both are on loopback, and the proxy leads nowhere else. */
async function network() {
  const made = project({ "belay.yaml": "agents:\n  - name: a\n    model: openai-compatible/m\n" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(made.folder, name));
  const subject = ["-subj", "/CN=vendor", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  const port = await listening(createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, answer));

  const seen = [];
  const proxy = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    if (request.method === "GET") response.writeHead(404).end();
    else answer(request, response);
  });
  proxy.on("connect", ({ url, headers }, client) => {
    seen.push(`CONNECT ${url}`);
    client.on("error", () => {});
    if (headers["proxy-authorization"] !== `Basic ${btoa("ann:p@ssw0rd-1")}`)
      return client.end("HTTP/1.1 407 No\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(client);
  });
  const at = `127.0.0.1:${await listening(proxy)}`;
  const base = {
    BELAY_BASE_URL: `https://127.0.0.1:${port}/v1`,
    HTTPS_PROXY: `http://ann:p%40ssw0rd-1@${at}`,
    NODE_EXTRA_CA_CERTS: cert,
  };
  const blank = { https_proxy: "", http_proxy: "", no_proxy: "", NO_PROXY: "" };
  return {
    seen,
    port,
    at,
    folder: made.folder,
    run: (env, ...flags) => made.belay(["run", "hi", ...flags], { env: { ...blank, ...base, ...env } }),
  };
}

describe.skipIf(spawnSync("openssl", ["version"]).error)("behind a proxy", () => {
  it("tunnels through HTTPS_PROXY, unless NO_PROXY names the host", async () => {
    const { run, seen, port } = await network();
    for (const env of [{}, { NO_PROXY: "other.example, 127.0.0.1" }])
      expect(await run(env)).toMatchObject({ code: 0, stdout: "Hello.\n" });
    expect(seen).toEqual([`CONNECT 127.0.0.1:${port}`]);
  });

  it("still checks the vendor's certificate", async () => {
    const { code, stderr } = await (await network()).run({ NODE_EXTRA_CA_CERTS: "" });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/through the proxy at .*SELF_SIGNED.*NODE_EXTRA_CA_CERTS/),
    ]);
  });

  it("says that the proxy refused, without its password", async () => {
    const { run, at, seen } = await network();
    const { code, stderr } = await run({ HTTPS_PROXY: `http://ann:wrong-password@${at}` });
    expect([code, seen.length, stderr]).toEqual([1, 1, expect.stringMatching(/The proxy at .* answered 407/)]);
    expect(stderr).not.toContain("wrong-password");
  });

  it("sends plain HTTP, and downloads of local models, through HTTP_PROXY", async () => {
    const { run, at, seen, port, folder } = await network();
    const origin = `http://127.0.0.1:${port}`;
    const env = { HTTP_PROXY: at, BELAY_BASE_URL: `${origin}/v1`, HF_ENDPOINT: origin, BELAY_CACHE_DIR: folder };
    expect((await run(env)).stdout).toBe("Hello.\n");
    await run(env, "--model", "local/some/model");
    expect(seen).toEqual([`POST ${origin}/v1/chat/completions`, `GET ${origin}/api/models/some/model/tree/main`]);
  });
});

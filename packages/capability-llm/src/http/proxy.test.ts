import { expect, it } from "vitest";
import { proxyFor } from "./proxy.ts";

const HTTPS_PROXY = "http://proxy.example:3128";
const hostFor = (url, env) => proxyFor(new URL(url), env)?.host;

it.each([
  ["https://a.example", { HTTPS_PROXY }, "proxy.example:3128"],
  ["https://a.example", { https_proxy: " lower.example:1 ", HTTPS_PROXY }, "lower.example:1"],
  ["https://a.example", { https_proxy: "", ALL_PROXY: "https://all.example" }, "all.example"],
  ["http://a.example", { HTTPS_PROXY }, undefined],
  ["http://a.example", { HTTP_PROXY: HTTPS_PROXY }, "proxy.example:3128"],
  ["http://localhost:11434", { HTTP_PROXY: HTTPS_PROXY }, undefined],
  ["http://[::1]:11434", { ALL_PROXY: "socks5://127.0.0.1:1080" }, undefined],
  ["http://localhost:11434", { HTTP_PROXY: "127.0.0.1:8888" }, "127.0.0.1:8888"],
])("finds the proxy for %s in %j", (url, env, host) => {
  expect(hostFor(url, env)).toBe(host);
});

it.each([
  [
    "https://api.a.example",
    ["*", "a.example", ".a.example", "*.A.example", "b.example, api.a.example:443"],
    ["pi.a.example", "a.example:8443", ",", "10.0.0.0/8"],
  ],
  ["https://10.1.2.3:8443", ["10.1.2.3", "10.0.0.0/8", "10.1.2.3:8443"], ["2.3", "10.2.0.0/16", "10.0.0.0/99", "::/0"]],
  ["https://[fd00::1]", ["fd00::1", "[fd00::1]:443", "fd00::/8"], ["fd00::2"]],
])("reads NO_PROXY for %s", (url, exempting, others) => {
  for (const NO_PROXY of exempting) expect(hostFor(url, { HTTPS_PROXY, NO_PROXY }), NO_PROXY).toBeUndefined();
  for (const NO_PROXY of others) expect(hostFor(url, { HTTPS_PROXY, NO_PROXY }), NO_PROXY).toBeDefined();
});

it("refuses a proxy that it cannot use, without showing its password", () => {
  expect(() => hostFor("https://a.example", { HTTPS_PROXY: "socks5://u:hunter2@p.example" })).toThrow(
    /^HTTPS_PROXY must be an http(?!.*hunter2)/,
  );
});

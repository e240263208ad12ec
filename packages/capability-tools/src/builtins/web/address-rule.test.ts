import { expect, it } from "vitest";
import { loadAddressRule, parseAllowEntry } from "./address-rule.ts";

// The rule is a pure function: nothing here opens a connection.
const admits = async (address, allow = [], host = "site.test", port = 80) =>
  (await loadAddressRule(allow.map(parseAllowEntry)))({ host, port, address });

it.each(["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"])(
  "admits the public address %s",
  async (address) => expect(await admits(address)).toBe(true),
);

it.each(
  `0.0.0.0 0.1.2.3 127.0.0.1 127.9.9.9 10.0.0.1 172.31.0.1 192.168.1.1 169.254.169.254 100.100.100.200 192.0.0.192
  168.63.129.16 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1
  ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::7f00:1 ::ffff:0:7f00:1 64:ff9b::a00:1 64:ff9b:1::808:808 2002:7f00:1:: 2001::1
  2001:db8::1 4000::1 010.8.8.8 134744072 nonsense`.split(/\s+/),
)("refuses %s", async (address) => expect(await admits(address)).toBe(false));

it.each([
  ["10.0.0.0/8", ["10.2.3.4"], ["192.168.0.1"]],
  ["10.0.0.1", ["::ffff:10.0.0.1"], ["10.0.0.2"]],
  ["fd00::/8", ["fd12::1"], ["10.0.0.1"]],
  ["::1", ["::1"], ["127.0.0.1"]],
  ["[::1]:81", ["::1", "a", 81], ["::1", "a", 80]],
  ["Wiki.test", ["10.0.0.1", "wiki.test.", 81], ["10.0.0.1", "a.wiki.test"]],
  ["wiki.test:80", ["10.0.0.1", "wiki.test", 80], ["10.0.0.1", "wiki.test", 81]],
])("lets %s allow what it names and no more", async (entry, inside, outside) => {
  const verdicts = [inside, outside].map(([address, ...rest]) => admits(address, [entry], ...rest));
  expect(await Promise.all(verdicts)).toEqual([true, false]);
});

it.each(["", "*", "*.test", "http://a.test", "a.test/b", "a.test/8", "10.0.0.0/33", "a:99999", "8080", "10.1"])(
  'does not read "%s" as an entry of allow',
  (entry) => expect(parseAllowEntry(entry)).toBeUndefined(),
);

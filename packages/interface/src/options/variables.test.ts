// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a config's references, not JavaScript's
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { loadConfig } from "../config/load-config.ts";
import { folderWith } from "../folder.fixture.ts";
import { interpolate } from "./variables.ts";

const env = { SET: "one", OTHER: "two", EMPTY: "", TRICKY: "${SET}} $& $$" };

beforeEach(() => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
});

const filled = (text, lenience) => interpolate(text, "belay.yaml", lenience);

it.each([
  ["${UNSET:-${SET}}", "one"],
  ["${OTHER:-${SET}}", "two"],
  ["${OTHER:-${UNSET}}", "two"],
  ["${EMPTY:-a${UNSET:-b${SET}c}d}e", "abonecde"],
  ["${UNSET:-${SET}:${OTHER}}/${SET}", "one:two/one"],
  ["${UNSET:-${TRICKY}}", "${SET}} $& $$"],
  ["${UNSET:-}", ""],
  ['${UNSET:-{"a":1}}', '{"a":1}'],
  ["${EMPTY-x}|${UNSET-x}", "|x"],
  ["${SET:+-v ${OTHER}}|${UNSET:+${UNSET}}", "-v two|"],
  ["${SET:?needed}", "one"],
  ["$${SET} $${UNSET:-${SET}} $${1}", "${SET} ${UNSET:-${SET}} ${1}"],
  ["${UNSET:-$${SET}}|${OTHER:-$${SET:-x}}", "${SET}|two"],
  ["${SET:-${V:=x}}|${UNSET:-${1}x}", "one|${1}x"],
  ["$SET ${1} ${env:SET} }", "$SET ${1} ${env:SET} }"],
])("fills in %s", (text, expected) => expect(filled(text)).toBe(expected));

it.each([
  ["${UNSET:-${ABSENT}}", "belay.yaml uses ABSENT, which is not set. Set it"],
  ["${UNSET:?ask finance for ${SET}}", "belay.yaml uses UNSET, which is not set (ask finance for ${SET}). Set it"],
  ["${UNSET:-${SET}", "belay.yaml has no closing } for the variable UNSET"],
])("refuses %s", (text, message) => expect(() => filled(text)).toThrow(message));

it("gives an inner key its placeholder when offline", () => {
  expect(filled("${UNSET:-${MY_KEY}}", { offline: true })).toBe("none");
});

it("expands at any depth", () => {
  expect(filled(`${"${UNSET:-".repeat(50_000)}\${SET}${"}".repeat(50_000)}`)).toBe("one");
});

it.skipIf(process.platform === "win32")("agrees with a shell", () => {
  const { text } = fc.letrec((tie) => ({
    text: fc.array(tie("piece"), { maxLength: 3 }).map((pieces) => pieces.join("")),
    piece: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("a", "b c", ":", "-", "/", "${SET}", "${TRICKY}"),
      fc
        .tuple(fc.constantFrom("SET", "EMPTY", "UNSET"), fc.constantFrom(":-", "-", ":+", "+"), tie("text"))
        .map((parts) => `\${${parts.join("")}}`),
    ),
  }));
  const texts = fc.sample(text, { seed: 8, numRuns: 300 });
  const input = texts.map((one) => `printf '%s\\n' "${one}"`).join("\n");
  const byShell = execFileSync("sh", { input, encoding: "utf8" }).split("\n").slice(0, -1);
  expect(texts.map((one) => filled(one))).toEqual(byShell);
});

it("reaches a config's options", async () => {
  const folder = folderWith({ "belay.yaml": "agents:\n  - name: ${UNSET:-${SET}}\n    model: auto\n" });
  expect((await loadConfig({ path: `${folder}/belay.yaml` })).agents).toMatchObject([{ name: "one" }]);
});

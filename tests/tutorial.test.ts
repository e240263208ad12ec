import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { launch, modelServer, project, root } from "./project.fixture.ts";

// Follows docs/tutorial.md. A `ts` block is saved under the name that the sentence before it gives. In a `console` block,
// each line that starts with "$ " is run, and the lines below it must be its output, where "..." stands for any lines.
// The `sh` block installs the package, which install.test.ts covers, so here the built package is linked in.

const page = readFileSync(join(root, "docs/tutorial.md"), "utf8");
const interruptId = /\bi_[a-z0-9]+/;

/** The page's files and commands, in order. */
function stepsOf(text) {
  return [...text.matchAll(/(.*?)^```(\w+)\n(.*?)^```$/gms)].flatMap(([, before, language, code]) => {
    if (language === "ts") return [{ file: /Save\sthis\sas\s`(.+?)`/.exec(before)[1], code }];
    if (language !== "console") return [];
    return [...code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({ command, shown }));
  });
}

/** Text without what differs between two readers: ids, times, and a shell's own word for a killed process. */
function comparable(text) {
  return text
    .replace(/^.*Killed.*\n/gm, "")
    .replace(/\b([irs])_[a-z0-9]{8,}/g, "$1_ID")
    .replace(/key \S+$/gm, "key KEY")
    .replace(/ *\d[\d.,]* (ms|s)\b/g, " TIME");
}

function patternOf(shown) {
  const pieces = comparable(shown).split(/^\.\.\.\n/m);
  return new RegExp(`^${pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("(.*\n)*")}$`);
}

/** Does what a reader does, and gives each command's result. */
async function follow(steps, files = {}) {
  const { folder, read } = project(files);
  // This npx starts the built command directly, which saves starting npm for each step.
  const bin = join(folder, "node_modules/.bin");
  mkdirSync(bin);
  const npx = `#!/bin/sh\nshift\nexec "${process.execPath}" "${join(root, "dist/belay.js")}" "$@"\n`;
  writeFileSync(join(bin, "npx"), npx, { mode: 0o755 });
  const env = { PATH: bin + delimiter + process.env.PATH, BELAY_COMMAND: "npx belay" };

  const results = [];
  for (const { file, code, command, shown } of steps) {
    const [, variable, value] = /^export (\w+)=(.*)/.exec(command) ?? [];
    if (file) writeFileSync(join(folder, file), code);
    else if (variable) env[variable] = value;
    else {
      const [printedId] = interruptId.exec(results.at(-1)?.stdout) ?? [];
      const typed = command.replace(interruptId, printedId);
      results.push({ command, shown, ...(await launch("sh", ["-c", `${typed} 2>&1`], { cwd: folder, env })) });
    }
  }
  return { results, ledger: read("ledger.txt") };
}

function expectOneRefundAcrossACrash({ results, ledger }) {
  const codeOf = (words) => results.find(({ command }) => command.includes(words)).code;
  expect([codeOf("Where is"), codeOf("Refund"), codeOf("resume"), codeOf("show")]).toEqual([0, 3, 0, 0]);
  // Whether the signal or an exit code reports the kill depends on the shell.
  expect(["SIGKILL", 137]).toContain(codeOf("approve"));
  expect(results.at(-1).stdout).toContain("reconcile found that it had happened");
  expect(ledger).toMatch(/^order 7, 1500 cents, key \S+\n$/);
}

it("prints what the page shows, for a reader with no key", async () => {
  const followed = await follow(stepsOf(page));
  for (const { command, shown, stdout } of followed.results)
    expect(comparable(stdout), command).toMatch(patternOf(shown));
  expectOneRefundAcrossACrash(followed);
});

it("works for a reader whose .env names a model, and who skips the stand-in", async () => {
  const { env, requests } = await modelServer((messages) => {
    const { role, content } = messages.at(-1);
    if (role === "tool") return content;
    return [content.includes("Refund") ? ["refund", { orderId: 7, cents: 1500 }] : ["lookup_order", { orderId: 7 }]];
  });
  const dotEnv = Object.entries(env).map(([name, value]) => `${name}=${value}\n`);
  const steps = stepsOf(page.replace(/^### Without a key$.*?(?=^## )/ms, ""));
  expectOneRefundAcrossACrash(await follow(steps, { ".env": dotEnv.join("") }));
  // Two steps for each of the two runs: the crash repeated no model call.
  expect(requests).toHaveLength(4);
});

import { cpSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { certificates, folderWith, launch, listen, modelServer, project, root } from "./project.fixture.ts";

/** The demo and the command, on a copy of the example, so that no test writes to the checkout or reads its .env. */
function example(env) {
  const { folder, belay } = project({
    "start.mjs": `import { createJiti } from ${JSON.stringify(join(root, "node_modules/jiti/lib/jiti.mjs"))};
      await createJiti(import.meta.url).import("./demo.ts");`,
  });
  cpSync(join(root, "examples/support"), folder, { recursive: true, filter: (path) => !/\/\.(belay|env)$/.test(path) });
  const options = { cwd: folder, env: { NODE_PATH: join(root, "node_modules"), ...env } };
  return { demo: () => launch(process.execPath, ["start.mjs"], options), belay: (...args) => belay(args, options) };
}

const oneCore = new URL("../scripts/one-core.mjs", import.meta.url);
const lookup = /→ lookup_order \{"orderId":7\}\n {2}← Order 7 \(one desk lamp.*\n\n.*28 December/;

it("runs on the model that BELAY_MODEL names", async () => {
  const { env } = await modelServer((messages) =>
    messages.length > 2 ? "It comes on 28 December." : [["lookup_order", { orderId: 7 }]],
  );
  const { code, stdout } = await example(env).demo();
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Model: openai-compatible\/m\n[\s\S]*Try next:/)]);
  expect(stdout).toMatch(lookup);
  expect(stdout).not.toMatch(/recording/i);
});

it("plays a labelled recording when no model can be had, but never for a user's own input", async () => {
  const hub = await listen((_, response) => response.writeHead(403).end());
  const { demo, belay } = example({ HF_ENDPOINT: hub, BELAY_CACHE_DIR: folderWith() });
  const { code, stdout } = await demo();
  expect([code, stdout]).toEqual([0, expect.stringMatching(/No model can be had.*refused[\s\S]*RECORDING: .*SmolLM2/)]);
  expect(stdout).toMatch(lookup);
  const own = await belay("run", "Where is order 7?", "--json");
  expect([own.code, JSON.parse(own.stdout).error.code]).toEqual([1, "model_unavailable"]);
});

it("leaves a run that was killed for its user to resume, however long the demo takes", async () => {
  const request = "Refund $1 of order 3";
  // The demo's own reply is slow on purpose: it outlasts the killed run's lease and the next sweep.
  const { env } = await modelServer((messages) =>
    messages[1].content === request ? [["refund", { orderId: 3, cents: 100 }]] : sleep(7000, "It is on its way."),
  );
  const { demo, belay } = example({ ...env, SHOP_CRASH: "1" });
  expect((await belay("run", request, "--run-id", "killed")).code).toBe("SIGKILL");
  const eventsSoFar = async () => JSON.parse((await belay("show", "killed", "--json")).stdout).events;
  const before = await eventsSoFar();
  expect((await demo()).code).toBe(0);
  expect(await eventsSoFar()).toEqual(before);
});

it("refunds no more than an order cost", async () => {
  const refunds = [3000, 2000].map((cents) => ["refund", { orderId: 7, cents }]);
  const { env } = await modelServer((messages) =>
    messages.length > 2
      ? messages
          .slice(-2)
          .map(({ content }) => content)
          .join(" ")
      : refunds,
  );
  const { stdout } = await example(env).belay("run", "Refund $30 of order 7, then $20");
  expect(stdout).toBe("$30.00 has been refunded for order 7. Only $19.00 of order 7 can still be refunded.\n");
});

it.runIf(process.env.BELAY_REAL_MODEL === "1")(
  "has a real local model choose a tool and answer from its result",
  async ({ skip }) => {
    const { code, stdout } = await example({ ...certificates, NODE_OPTIONS: `--import ${oneCore}` }).demo();
    const refusal = /No model can be had.*(hub refused|Cannot reach).*/i.exec(stdout);
    if (refusal) skip(refusal[0]);
    expect(stdout).not.toContain("RECORDING");
    expect([code, stdout]).toEqual([0, expect.stringMatching(lookup)]);
  },
  900_000,
);

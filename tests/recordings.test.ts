import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { eventually, launch, modelServer, project, refunding, shopProject } from "./project.fixture.ts";

async function recorded() {
  const shop = await shopProject(refunding, 'instructions: "Be kind."');
  await shop.belay(["run", "I am buyer@example.com", "--run-id", "r"]);
  const edit = () =>
    writeFileSync(join(shop.folder, "belay.config.mjs"), shop.read("belay.config.mjs").replace("Be kind.", "Be curt."));
  return { ...shop, edit };
}

it("shows a run, its exact request, and totals", async () => {
  const { belay, json, requests } = await recorded();
  expect((await belay(["show", "r"])).stdout).toMatch(
    /on openai-compatible\/m, prompt #\w{8}.*tools: look #\w{8}.*step 1.*→ look \{\}.*← look done.*step 3.*└ done/s,
  );
  const { messages } = (await json("show", "r", "--request", "3")).value;
  expect(messages.map(({ role }) => role)).toEqual(requests[2].map(({ role }) => role));
  expect((await belay(["stats"])).stdout).toMatch(
    /^shop +1 +1 +0 +0 +100% +3\.0 .*^openai-compatible\/m +3 +0 .*^refund +1 +1 /ms,
  );
  await belay(["fork", "r", "--at", "1"]);
  const { stdout: sampled } = await belay(["stats", "--sample", "1"]);
  expect(sampled).toMatch(/^\(top-level runs\) +2 .*TIMED OUT +UNKNOWN.*are of all 2\. The rest is of 1\./ms);
});

it("replays without calling anything, and exits 1 with a diff after an edit", async () => {
  const { belay, read, requests, edit } = await recorded();
  expect((await belay(["replay", "r"])).stdout).toMatch(/tool\.finished +refund +awaiting_tools → tools_done/);
  expect(await belay(["replay", "r", "--check"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Identical: 3 requests/),
  });
  edit();
  expect(await belay(["replay", "r", "--check"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/instructions of step 1.*- Be kind\.\n\+ Be curt\./s),
  });
  expect([requests.length, read("ledger.txt")]).toEqual([3, "look refund "]);
});

it("forks on a model that the config lists, at that model's address", async () => {
  const { env, requests } = await modelServer(() => "Hello");
  const baseUrl = env.BELAY_BASE_URL;
  const agents = ["one", "two"].map((id) => ({ name: id, model: { provider: "openai-compatible", id, baseUrl } }));
  const { belay } = project({ "belay.yaml": JSON.stringify({ agents }) });
  await belay(["run", "Hi", "--run-id", "r"]);
  const forked = await belay(["fork", "r", "--at", "1", "--model", "openai-compatible/two", "--run-id", "f"]);
  expect([forked.code, requests.length]).toEqual([0, 2]);
  expect((await belay(["show", "f"])).stdout).toContain("on openai-compatible/two");
});

it("forks with another prompt, input and model, and asks before the write", async () => {
  const { json, belay, read, requests } = await recorded();
  const { code, value } = await json(
    "fork",
    "r",
    "--at",
    "2",
    "--prompt",
    "Be curt.",
    "--input",
    "Go on.",
    "--model",
    "openai-compatible/other",
  );
  expect([code, value.interrupts[0].tool, read("ledger.txt")]).toEqual([3, "refund", "look refund "]);
  expect(requests[3].map(({ content }) => content)).toEqual([
    "Be curt.",
    "I am buyer@example.com",
    expect.toBeOneOf([null, ""]),
    "look done",
    "Go on.",
  ]);
  expect((await belay(["show", value.runId])).stdout).toMatch(/forked from r at step 2.*on openai-compatible\/other/s);

  const approved = await belay(["approve", value.interrupts[0].id, "--model", "openai-compatible/third"]);
  expect(approved.stderr).toContain("This fork keeps its own model, openai-compatible/other.");
  expect(requests.at(-1)[0].content).toBe("Be curt.");
});

it("exports a run that is a test in one line, with no key or server, and can be read elsewhere", async () => {
  const { belay, read, folder, edit } = await recorded();
  await belay(["export", "r", "-o", "runs/r.json"]);
  expect(read("runs/r.json")).not.toContain("buyer@");
  writeFileSync(join(folder, ".env"), "");
  const line = 'import { assertReplay } from "belay-agent/testing"; await assertReplay("runs/r.json");';
  const test = () => launch(process.execPath, ["--input-type=module", "-e", line], { cwd: folder });
  expect(await test()).toMatchObject({ code: 0 });
  edit();
  expect((await test()).stderr).toContain("+ Be curt.");

  const elsewhere = project({ "r.json": read("runs/r.json"), "cut.json": read("runs/r.json").slice(0, -50) });
  expect((await elsewhere.belay(["import", "cut.json"])).stderr).toContain("cut short");
  expect((await elsewhere.belay(["import", "r.json"])).code).toBe(0);
  expect((await elsewhere.belay(["show", "r"])).stdout).toMatch(/done \(imported\).*input: I am \[email\]/s);
});

it("takes in edits between the lines of a chat", async () => {
  const { env } = await modelServer(([{ content }]) => `Told: ${content}`);
  const { belay, folder } = project({
    "belay.yaml": "agents: [{ name: a, model: auto, instructions: { file: a.md } }]",
    "a.md": "First.",
  });
  const chat = belay(["chat"], { env, input: null });
  for (const [at, [name, text, told]] of [
    ["a.md", "First.", "First."],
    ["a.md", "Second.", "Second."],
    ["belay.yaml", "agents: [", "Second."],
  ].entries()) {
    writeFileSync(join(folder, name), text);
    chat.child.stdin.write("hi\n");
    await eventually(() => expect(chat.output.stdout.match(/Told: \w+\./g)?.[at]).toBe(`Told: ${told}`));
  }
  expect(chat.output.stderr).toMatch(/Reloaded .*a\.md.*The edit was not taken in/s);
});

it("compares a stored run without its configured credentials, and prints none", async () => {
  const config = (word) => `import { agent, flow } from "belay-agent";
const model = { provider: "openai-compatible", id: "m", baseUrl: "http://127.0.0.1:9/v1", apiKey: "model-key-88" };
const run = (_, ctx) => ctx.step("s", () => 1, { input: ["own-secret-77", model.apiKey, "${word}"] });
export default { secrets: ["own-secret-77"], agents: [flow({ name: "f", run }), agent({ name: "a", model })] };`;
  const { belay } = project({ "belay.config.mjs": config("old"), "new.mjs": config("new") });
  await belay(["run", "go", "--run-id", "r"]);
  expect((await belay(["replay", "r", "--check"])).stdout).toMatch(/^Identical/);
  const { stdout } = await belay(["replay", "r", "--check", "--config", "new.mjs"]);
  expect(stdout).toContain("- new");
  expect(stdout).not.toMatch(/own-secret|model-key/);
});

it("takes an address out of a URL in an export, which still replays", async () => {
  const { belay, read } = await shopProject(refunding);
  await belay(["run", "See https://shop.test/?to=buyer%40example.com", "--run-id", "r"]);
  await belay(["export", "r", "-o", "r.json"]);
  expect(read("r.json")).toContain("https://shop.test/?to=[email]");
  expect(read("r.json")).not.toContain("buyer");
  expect((await belay(["replay", "r.json", "--check"])).stdout).toMatch(/^Identical/);
});

it("exports over an earlier recording, and over nothing else", async () => {
  const { belay, json, read, folder } = await recorded();
  const { stdout: text } = await belay(["export", "r"]);
  const earlier = {
    "empty.json": "",
    "cut.json": text.slice(0, 90),
    "wide.json": Buffer.from(`\ufeff${text}`, "utf16le"),
  };
  const own = { "notes.txt": "Mine.", "data.json": '{"about":{"format":"belay-recording"}}' };
  for (const [name, held] of Object.entries({ ...earlier, ...own })) writeFileSync(join(folder, name), held);
  for (const name of Object.keys(earlier))
    expect([(await belay(["export", "r", "-o", name])).code, JSON.parse(read(name)).runId]).toEqual([0, "r"]);
  for (const name of [...Object.keys(own), ".belay/belay.db", ".belay"])
    expect(await json("export", "r", "-o", name)).toMatchObject({ code: 1, value: { error: { code: "exists" } } });
  expect(Object.keys(own).map(read)).toEqual(Object.values(own));
});

it("replays a file or a run of any name, and says which of the two is missing", async () => {
  const { belay } = await recorded();
  await belay(["export", "r", "-o", "saved"]);
  await belay(["run", "hi", "--run-id", "ticket.json"]);
  for (const source of ["saved", "ticket.json"]) expect((await belay(["replay", source])).code).toBe(0);
  for (const source of ["missing.json", "runs/missing.json", "missing.rec", "./missing"])
    expect(await belay(["replay", source])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`The recording ${source} does not exist`),
    });
  expect((await belay(["replay", "missing"])).stderr).toContain('no run "missing"');
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shopServer } from "../studio.fixture.ts";

/**
 * `work` calls the tool that its input names, and then answers with its model's id and its instructions. With "think",
 * its model never ends its reply, and with "flaky" it fails once and then never replies. `pay` ends once a file named go exists.
 */
const config = `import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, tool } from "belay-agent";
const usage = { inputTokens: 1000, outputTokens: 100 };
const textOf = ({ content }) => content.map((part) => part.text).join("");
let hasFailed = false;
const modelNamed = (id, price) => ({ provider: "test", id, price, async generate({ messages }, { signal, onDelta }) {
  if (messages.at(-1).role === "tool")
    return { content: [{ type: "text", text: "I am " + id + ". " + textOf(messages[0]) }], usage };
  const name = textOf(messages.at(-1));
  if (name === "flaky" && !hasFailed) throw (hasFailed = true, new Error("The model is out of order."));
  if (name === "think") onDelta({ type: "text", text: "Hm." });
  if (name === "flaky" || name === "think") await sleep(600_000, "", { signal });
  return { content: [{ type: "call", id: "c" + Math.random(), name, arguments: "{}" }], usage };
} });
const tools = [
  tool({ name: "look", description: "Looks.", effect: "read", execute: () => "seen" }),
  tool({ name: "ship", description: "Never answers.", timeoutMs: 20, execute: () => new Promise(() => {}) }),
  tool({ name: "pay", description: "Pays.", async execute() { while (!existsSync("go")) await sleep(20); return "paid"; } }),
];
const priced = modelNamed("small", { inputPerMTok: 10, outputPerMTok: 100 });
export default { server: { drainMs: 0 }, agents: [
  agent({ name: "work", instructions: "Be kind.", model: priced, tools }),
  agent({ name: "brief", instructions: "Be brief.", model: priced, tools, limits: { steps: 1 } }),
  agent({ name: "unpriced", instructions: "Be rich.", model: modelNamed("large"), tools }),
] };
`;

/** A server of those agents. `begin` does not wait for its run, and both it and `finish` give the address of its page. */
export async function workServer() {
  const server = await shopServer({}, { "belay.config.mjs": config });
  const starting =
    (route) =>
    async (input, agent = "work") =>
      `#/runs/${(await server.api(route, { agent, input })).runId}`;
  const read = async (hash) => (await fetch(`${server.url}/v1/${hash.slice(2)}`)).json();
  const release = () => writeFileSync(join(server.folder, "go"), "");
  return { ...server, begin: starting("runs"), finish: starting("runs?wait=true"), read, release };
}

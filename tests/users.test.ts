import { expect, it, onTestFinished } from "vitest";
import { project } from "./project.fixture.ts";

const config = `import { agent, flow, z } from "belay-agent";
const who = flow({
  name: "who",
  input: z.object({ n: z.int() }),
  data: z.object({ page: z.string().default("home") }),
  run: ({ n }, { user, data }) => [n, user?.id, user?.roles, data.page].join(" "),
});
const naive = agent({ name: "naive", model: "ollama/none", permissions: { deny: "*", unless: { data: { role: "staff" } } } });
export default { agents: [who, naive] };
`;
const staff = '{"id":"ann","roles":["staff"]}';

it("gives runs, lists, evaluations and memories a user from the command line", async () => {
  const tasks = `- { input: '{"n":1}', user: ${staff}, equals: 1 ann staff home }`;
  const { json } = project({ "belay.config.mjs": config, "tasks.yaml": tasks });
  expect((await json("run", '{"n":1}', "--user", staff)).value.output).toBe("1 ann staff home");
  await Promise.all([json("run", '{"n":2}', "--user", "bo"), json("memory", "add", "Likes tea.", "--user", "bo")]);
  const commands = [["runs"], ["sessions"], ["stats"], ["memory", "list"]].map((words) => [...words, "--user", "bo"]);
  const [runs, sessions, stats, own, shared, scored] = await Promise.all(
    [...commands, ["memory", "list"], ["eval", "tasks.yaml"]].map((words) => json(...words)),
  );
  expect([runs.value, sessions.value]).toMatchObject([[{ user: "bo" }], [{ user: "bo" }]]);
  expect([stats.value.runs, own.value.length, shared.value.length]).toEqual([1, 1, 0]);
  expect(scored.value.tasks).toMatchObject([{ trials: [{ pass: true }] }]);
});

it("warns of a served rule that trusts data, and refuses a body that does not fit a schema", async () => {
  const { url, api, child, output } = await project({ "belay.config.mjs": config }).stay(["serve", "--port", "0"]);
  onTestFinished(() => void child.kill());
  const wrong = [{ input: { n: "1" } }, { input: { n: 1 }, data: { page: 1 } }, { agent: "naive", input: { n: 1 } }];
  for (const body of wrong) {
    const response = await fetch(`${url}/v1/runs`, { method: "POST", body: JSON.stringify({ agent: "who", ...body }) });
    expect([response.status, (await response.json()).error.code]).toEqual([400, "invalid_input"]);
  }
  expect((await api("/v1/runs")).items).toEqual([]);
  const run = await api("/v1/runs?wait=true", { agent: "who", input: { n: 1 }, user: JSON.parse(staff) });
  expect(run.output).toBe("1 ann staff home");
  const listed = async (user) => (await api(`/v1/runs?user=${user}`)).items.length;
  expect([await listed("ann"), await listed("bo")]).toEqual([1, 0]);
  expect(output.stderr).toMatch(/Agent "naive": a permission rule depends on the run's data/);
});

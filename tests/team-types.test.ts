import { expect, it } from "vitest";
import { compiler, launch, project } from "./project.fixture.ts";

const source = `import { type Agent, type AgentOptions, agent, type Flow, type FlowContext, flow, createRuntime, type Input, type Json, pipeline, type RunOptions, type Runtime, reflect, supervisor, type User, z } from "belay-agent";
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Wanted>(): <Given>(value: Given, ...mismatch: Same<Given, Wanted> extends true ? [] : [never]) => void;
interface Order { id: string; tags: readonly string[]; note?: string }
declare const order: Order;

const plain = agent({ name: "plain", model: "auto" });
const typed = agent({ name: "typed", model: "auto", output: z.object({ n: z.number() }) });
const dated = flow({
  name: "dated",
  async run(_, ctx) {
    is<string>()(await ctx.step("date", () => new Date()));
    is<{ at: string[] }>()(await ctx.step("nested", async () => ({ at: [new Date()] })));
    is<unknown>()(await ctx.step("unknown", (): unknown => 1));
    (await ctx.step("order", () => order)) satisfies Order;
    is<{ n: number }>()(await ctx.run("child", typed, "go"));
    is<number>()(await ctx.ask("ask", "How many?", { schema: z.number() }));
    return { at: new Date() };
  },
});
is<{ at: string }>()((await dated.run("go")).output);
is<{ n: number }>()((await pipeline({ name: "p", agents: [plain, typed] }).run("go")).output);
is<{ n: number }>()((await reflect(typed, { evaluators: [({ output }) => ({ score: output.n, pass: true, problems: [] })] }).run("go")).output);

let runtime = await createRuntime({ agents: [] });
declare function scoped(input: Input, options?: RunOptions): RunOptions;
const wrapped: Runtime = { ...runtime, start: (agent, input, given) => runtime.start(agent, input, scoped(input, given)) };
runtime = wrapped;
declare const options: RunOptions;
const data = z.object({ page: z.string(), locale: z.string().default("en") });
type Data = { page: string; locale: string };
const shop = agent({
  name: "shop",
  data,
  output: z.number(),
  model: (run) => (is<Data>()(run.data), "auto"),
  instructions: (run) => (is<Data>()(run.data), is<User | undefined>()(run.user), ""),
  prompt: (state) => (is<Data>()(state.data), state.request),
});
agent({ name: "loose", model: "auto", instructions: (run) => (is<Json | undefined>()(run.data), "") });
supervisor({ name: "desk", model: "auto", workers: [shop], data, instructions: (run) => run.data.page });
const refund = flow({
  name: "refund",
  data,
  input: z.object({ order: z.string().transform(Number) }),
  async run(input, ctx) {
    is<Data>()(ctx.data);
    await ((whole: FlowContext) => whole.sleep("nap", 1))(ctx);
    return input.order;
  },
});
is<number>()((await refund.run({ order: "7" }, { data: { page: "a" } })).output);
const outcome = await (await runtime.start(shop, "go", { data: { page: "a" } })).outcome();
if (outcome.status === "done") is<number>()(outcome.output);
await runtime.start(refund, { order: "7" });
await runtime.start<number>("refund", { order: "7" }, options);
await runtime.start<number>(shop, "go", { data: { page: "a" } });
await runtime.start(plain, "go", options);
// @ts-expect-error
await runtime.start(shop, "go", { data: { page: 7 } });
// @ts-expect-error
await runtime.start(refund, { order: 7 });
// @ts-expect-error
await runtime.start(plain, { order: 7 });
// @ts-expect-error
await shop.run("go", { data: { pag: "a" } });
shop satisfies Agent<number>;
declare const written: AgentOptions;
await agent(written).run("go", options);
await agent({ ...plain, instructions: (run) => (is<Json | undefined>()(run.data), "") }).run("go", options);
await runtime.start<string>(plain, "go", options);
await runtime.start(pipeline({ name: "p", agents: [plain] }), [{ type: "text", text: "go" }], { data: 1 });
refund satisfies Flow<number>;
flow<number, string>({ name: "explicit", run: (input) => input.toFixed() });
flow({ name: "annotated", run: async (input: Order, ctx) => ctx.step("id", () => input.id) });
flow({ name: "text", run: (input) => is<string>()(input) });
`;

it("types the values of flows and teams as they come back", async () => {
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", target: "esnext" };
  const { folder } = project({ "use.mts": source, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  expect(await launch(process.execPath, [compiler, "-p", folder])).toMatchObject({ code: 0, stdout: "" });
}, 120_000);

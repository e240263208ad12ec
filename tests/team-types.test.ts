import { expect, it } from "vitest";
import { compiler, launch, project } from "./project.fixture.ts";

const source = `import { agent, flow, pipeline, reflect, z } from "belay-agent";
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
`;

it("types the values of flows and teams as they come back", async () => {
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", target: "esnext" };
  const { folder } = project({ "use.mts": source, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  expect(await launch(process.execPath, [compiler, "-p", folder])).toMatchObject({ code: 0, stdout: "" });
}, 120_000);

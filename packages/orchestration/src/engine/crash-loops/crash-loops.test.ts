import { expect, it, vi } from "vitest";
import {
  agent,
  clock,
  fakeStore,
  flow,
  gate,
  launch,
  mortal,
  pass,
  scriptedModel,
  settle,
  taking,
} from "../../harness.fixture.ts";

const never = () => gate().opened;

/** A server on one store, which `runFor` restarts whenever it has died. `agentsOf` is given the way to kill it. */
function server(agentsOf, { store = fakeStore(), view = (own) => own, ...options } = {}) {
  clock({ skipsWaits: false });
  const error = vi.fn();
  const logger = { debug() {}, info() {}, warn() {}, error };
  const it = {
    deaths: 0,
    store,
    async boot() {
      const life = mortal(store);
      const die = () => {
        if (!life.isDead) it.deaths++;
        return life.kill().then(never);
      };
      await pass(1);
      const { runtime } = await launch(agentsOf(die), {
        store: view(life.store, die),
        sweepMs: 500,
        logger,
        ...options,
      });
      Object.assign(it, { life, runtime });
      return runtime;
    },
    async runFor(ms) {
      for (let passed = 0; passed < ms; passed += 250) {
        await pass(250);
        if (it.life.isDead) await it.boot();
      }
    },
    info: async (id) => JSON.parse((await store.run(id)).json).info,
    setAside: () =>
      error.mock.calls.filter(([, message]) => message === "a run was set aside").map(([fields]) => fields),
  };
  return it;
}

const reading = (name, work) => flow({ name, run: (_, ctx) => ctx.step("work", work, { effect: "read" }) });
/** A dead process's work must end when its runtime is closed. */
const untilClosed = ({ signal }) => new Promise((resolve) => signal.addEventListener("abort", resolve));
const dying = (die) => (context) => {
  void die();
  return untilClosed(context);
};

it.each(["own", "worker"])(
  "sets aside a run that kills its process at the fifth death, and no other (%s)",
  async (role) => {
    let isFixed = false;
    const agents = (die) => [
      reading("bad", (context) => isFixed || dying(die)(context)),
      reading("slow", () => taking(12_000)),
    ];
    const world = server(agents, { role });
    const runtime = await world.boot();
    for (const runId of ["a", "b", "c"]) await runtime.start("slow", "go", { runId });
    await runtime.start("bad", "go", { runId: "bad", session: "s" });
    await world.runFor(30_000);

    expect([world.deaths, (await world.info("bad")).error.code]).toEqual([5, "crash_loop"]);
    for (const id of ["a", "b", "c"]) expect((await world.info(id)).status).toBe("done");
    expect(world.setAside()).toEqual([expect.objectContaining({ session: "s", runId: "bad" })]);
    isFixed = true;
    await world.runtime.resume("bad");
    await world.runFor(1000);
    expect((await world.info("bad")).status).toBe("done");
    expect(await world.store.sessions({ limit: 100 })).toHaveLength(4);
  },
);

it("sets aside a run that kills its process only after a while, and not one whose step takes longer", async () => {
  const agents = (die) => [
    reading("bad", (context) => taking(1500).then(() => dying(die)(context))),
    reading("slow", () => taking(5000)),
  ];
  const world = server(agents, { role: "worker" });
  const runtime = await world.boot();
  await Promise.all(["slow", "bad"].map((name) => runtime.start(name, "go", { runId: name })));
  await world.runFor(35_000);
  const [bad, slow] = [await world.info("bad"), await world.info("slow")];
  expect([world.deaths, bad.error.code, slow.status]).toEqual([11, "crash_loop", "done"]);
});

it("does not take the time that a run waits for a tool's slot as a sign that it is harmless", async () => {
  const agents = (die) => [reading("bad", dying(die)), reading("busy", () => taking(1500))];
  const world = server(agents, { role: "worker", concurrency: { tools: 1 } });
  await (await world.boot()).start("bad", "go", { runId: "bad" });
  for (let second = 0; second < 25; second++) {
    await world.runFor(1000);
    await world.runtime.start("busy", "go").catch(() => {});
  }
  await world.runFor(20_000);
  expect([world.deaths, (await world.info("bad")).error.code]).toEqual([5, "crash_loop"]);
});

it("sets aside a run that kills its process before it has stored anything", async () => {
  const agents = (die) => agent({ name: "bad", model: scriptedModel(() => "ok"), instructions: () => die() && "Hi." });
  const world = server(agents, { role: "worker" });
  await (await world.boot()).start("bad", "go", { runId: "bad" });
  await world.runFor(12_000);
  expect([world.deaths, (await world.info("bad")).error.code]).toEqual([5, "crash_loop"]);
});

it("repeats no write of a run that it sets aside or resumes", async () => {
  const pay = vi.fn(() => "paid");
  let isFixed = false;
  const run = (die) => async (_, ctx) => {
    await ctx.step("pay", pay);
    await ctx.step("look", (context) => isFixed || dying(die)(context), { effect: "read" });
  };
  const world = server((die) => flow({ name: "f", run: run(die) }), { role: "worker" });
  await (await world.boot()).start("f", "go", { runId: "r" });
  await world.runFor(12_000);
  expect((await world.info("r")).error.code).toBe("crash_loop");
  isFixed = true;
  await world.runtime.resume("r");
  await world.runFor(500);
  expect([(await world.info("r")).status, pay.mock.calls.length]).toEqual(["done", 1]);
});

it("sets aside a session that kills each process that loads it, which can then be resumed", async () => {
  let isTooLarge = false;
  const view = (own, die) => ({
    ...own,
    read: (session, ...rest) => (session === "s" && isTooLarge ? taking(1500).then(die) : own.read(session, ...rest)),
  });
  const run = async (_, ctx) => {
    for (let at = 0; at < 10; at++) await ctx.step(`${at}`, () => at);
    await ctx.step("last", (context) => world.deaths > 0 || untilClosed(context), { effect: "read" });
  };
  const world = server(() => flow({ name: "f", run }), { view, role: "worker" });
  await (await world.boot()).start("f", "go", { runId: "r", session: "s" });
  await settle();
  isTooLarge = true;
  await world.life.kill();
  await world.runFor(15_000);
  expect([world.deaths, (await world.info("r")).error.code]).toEqual([4, "crash_loop"]);
  expect(world.setAside()).toEqual([expect.objectContaining({ session: "s", runId: "r" })]);

  isTooLarge = false;
  const resumed = await world.runtime.resume("r");
  const outcome = resumed.outcome();
  await world.runFor(1000);
  expect((await outcome).status).toBe("done");
});

const survivors = {
  "deploys in one step": [() => reading("f", untilClosed), (world) => world.runtime.close(), 14],
  "kills in one sleep": [
    () => flow({ name: "f", run: (_, ctx) => ctx.sleep("nap", 59_000) }),
    (world) => world.life.kill(),
    14,
  ],
  "kills in one step": [() => reading("f", untilClosed), (world) => world.life.kill(), 10],
};

it.each(Object.keys(survivors))("does not set aside a run that lives through many %s", async (kind) => {
  const [agents, stop, times] = survivors[kind];
  const world = server(agents, { role: "worker" });
  await (await world.boot()).start("f", "go", { runId: "r", session: "s" });
  for (let count = 0; count < times; count++) {
    await pass(2000);
    await stop(world);
    await world.boot();
  }
  await pass(2000);
  const takeovers = (await world.store.read("s", 0)).filter((text) => text.includes('"run.recovered"'));
  expect([(await world.info("r")).status, takeovers.length]).toEqual(["running", times]);
});

it("does not set aside a run that gets one step further before each kill", async () => {
  const seen = new Set();
  const run = (die) => async (_, ctx) => {
    for (let at = 0; at < 12; at++)
      await ctx.step(`${at}`, (context) => seen.has(at) || (seen.add(at) && dying(die)(context)), { effect: "read" });
  };
  const world = server((die) => flow({ name: "f", run: run(die) }), { role: "worker" });
  await (await world.boot()).start("f", "go", { runId: "r" });
  await world.runFor(12_000);
  expect([world.deaths, (await world.info("r")).status]).toEqual([12, "done"]);
});

import { expect, it } from "vitest";
import * as z from "zod";
import { toolRegistry } from "./registry.ts";
import { attemptTask } from "./task.fixture.ts";
import { tool } from "./tool.ts";

const attempt = async (made, action) =>
  (await attemptTask(action, { tool: "pay", arguments: '{"n":5}' }, { tools: toolRegistry([made]) })).output;

class Payments {
  #limit = 4;
  ledger = [];
  input = z.object({ n: z.int() });
  get description() {
    return `Asks above ${this.#limit}.`;
  }
  needsApproval({ n }) {
    return n > this.#limit;
  }
  key() {
    return `${this.#limit}`;
  }
  reconcile() {
    return { happened: true, output: this.ledger };
  }
}

class Pay extends Payments {
  #fee = 1;
  name = "pay";
  *execute({ n }) {
    yield this.ledger.push(n + this.#fee);
  }
}

it("calls each function of a class on the instance that was given", async () => {
  const given = new Pay();
  const made = tool(given);
  expect(made.description).toBe("Asks above 4.");
  const { approval, identity } = await attempt(made, "prepare");
  expect([approval, identity.length]).toEqual([{}, 2]);
  await attempt(made, "execute");
  expect(given.ledger).toEqual([6]);
  expect((await attempt(made, "reconcile")).content[0].text).toBe("[6]");
});

it("calls the functions of a plain object on it, also when they are inherited or the tool is copied", async () => {
  const plain = {
    name: "pay",
    description: "d",
    execute() {
      this.calls = 1;
    },
  };
  for (const given of [Object.create(plain), { ...plain }]) {
    await attempt({ ...tool(given) }, "execute");
    expect(Object.hasOwn(given, "calls")).toBe(true);
  }
});

it("calls the approval rule of a tool that was made without tool() on that tool", async () => {
  function needsApproval() {
    return this.name !== "pay";
  }
  expect((await attempt({ ...tool(new Pay()), needsApproval }, "prepare")).approval).toBeUndefined();
});

it.each([
  [
    class extends Pay {
      efect = "read";
    },
    'no option "efect". Write "effect"',
  ],
  [
    class extends Pay {
      get untrustd() {
        return true;
      }
    },
    'no option "untrustd". Write "untrusted"',
  ],
  [
    class {
      name = "t";
      description = "d";
      parameters = z.object({});
      execute() {}
    },
    'no option "parameters". Write "input"',
  ],
])("refuses a member that looks like a misspelt option (%#)", (Made, message) => {
  expect(() => tool(new Made())).toThrow(message);
});

class Bare {
  name = "t";
  description = "d";
  execute() {}
}

it.each([
  ["needsApproval", "requireApproval requiresApproval approval confirm REQUIRES_CONFIRMATION needsReview askFirst"],
  ["needsApproval", "humanInTheLoop isDangerous destructiveHint needsAproval"],
  ["input", "argsSchema params args arguments input_schema zodSchema"],
  ["effect", "sideEffects readOnly isIdempotent"],
  ["timeoutMs", "timeout timeoutSeconds deadline"],
  ["untrusted", "trusted isUntrusted"],
  ["key", "idempotencyKey dedupeBy"],
])("refuses another name for %s, as a field and as a method (%#)", (option, names) => {
  for (const name of names.split(" ")) {
    const WithMethod = class extends Bare {
      [name]() {}
    };
    for (const given of [Object.assign(new Bare(), { [name]: "always" }), new WithMethod()])
      expect(() => tool(given)).toThrow(`no option "${name}". Write "${option}"`);
  }
});

it.each([{ gated: true }, { shape: z.object({}) }, { requireApproval: () => true, needsApproval: false }])(
  "refuses an unknown switch that is on, a stray schema, and a safeguard beside the real option (%#)",
  (fields) => {
    expect(() => tool(Object.assign(new Bare(), fields))).toThrow(`no option "${Object.keys(fields)[0]}"`);
  },
);

it("accepts a class's dependencies, state and helpers", () => {
  const members = { db: {}, calls: 0, done: false, apiKey: "k", keys: [], target: "", preview() {}, _approvals: [] };
  expect(tool(Object.assign(new Bare(), members)).effect).toBe("write");
  expect(tool(Object.assign(new Pay(), { formatInput() {} })).name).toBe("pay");
});

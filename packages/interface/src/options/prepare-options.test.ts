import { describe, expect, it } from "vitest";
import { flow } from "../flow.ts";
import { prepareOptions } from "./prepare-options.ts";

describe("a profile", () => {
  const under = (profile, agent) =>
    prepareOptions({ agents: [agent], profiles: { production: profile }, profile: "production" }).agents[0];
  const changing = (change, agent) => under({ agents: { a: change } }, { name: "a", model: "auto", ...agent });

  it.each([
    ["limits", { steps: 5, tokens: 9 }, { steps: 20 }],
    ["retry", { attempts: 2, baseMs: 1 }, { attempts: 9 }],
    ["context", { policy: "sliding", keepRecent: 2 }, { keepRecent: 8 }],
    ["settings", { temperature: 1, maxOutputTokens: 9 }, { temperature: 0 }],
    ["approvals", { refund: true, send: true }, { send: false }],
  ])("changes %s field by field", (option, own, change) => {
    expect(changing({ [option]: change }, { [option]: own })[option]).toEqual({ ...own, ...change });
  });

  it.each([
    ["memory", { recall: 3 }, { tools: false }],
    ["instructions", { file: "a.md" }, "Be brief."],
    ["parser", "native", "react"],
    ["approvalTimeoutMs", 1, 2],
  ])("replaces %s whole", (option, own, change) => {
    expect(changing({ [option]: change }, { [option]: own })[option]).toEqual(change);
  });

  it("changes nothing by undefined", () => {
    const own = { instructions: "Mine.", limits: { steps: 5 } };
    expect(changing({ instructions: undefined, limits: { steps: undefined } }, own)).toMatchObject(own);
  });

  it("prefers the model that it gives one agent to the one that it gives all", () => {
    const agent = { name: "a", model: "auto" };
    expect(under({ model: "x/all" }, agent).model).toBe("x/all");
    expect(under({ model: "x/all", agents: { a: { model: "x/one" } } }, agent).model).toBe("x/one");
  });

  it("changes a flow's limits, and refuses to give it a model", () => {
    const f = flow({ name: "f", run: () => "ok" });
    const changed = under({ model: "x/all", agents: { f: { limits: { steps: 2 } } } }, f);
    expect([changed.limits, changed.model]).toEqual([{ steps: 2 }, undefined]);
    expect(() => under({ agents: { f: { model: "x/one" } } }, f)).toThrow(/sets model for "f", which is a flow/);
  });
});

describe("a team's members", () => {
  const boss = { name: "boss", model: "auto", workers: [{ name: "payer", model: "auto" }] };

  it("join the runtime's agents, and are not offered by the server", () => {
    const once = prepareOptions({ agents: [boss] });
    for (const { agents, server } of [once, prepareOptions(once)]) {
      expect(agents).toMatchObject([{ name: "boss", workers: ["payer"] }, { name: "payer" }]);
      expect(server.agents).toEqual(["boss"]);
    }
  });

  it("are offered if the server's options name them", () => {
    expect(prepareOptions({ agents: [boss], server: { agents: ["payer"] } }).server.agents).toEqual(["payer"]);
  });
});

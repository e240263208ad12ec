import { randomUUID } from "node:crypto";
import { agent } from "@agent/interface";
import { scriptedModel } from "@agent/interface/testing";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { createApp } from "../create-app.ts";
import { sharedApp } from "./shared-app.ts";

const saying = (text) => ({ agents: [agent({ name: "a", model: scriptedModel(() => text) })] });
const everyone = { authenticate: () => ({ name: "me", can: ["admin"] }) };

async function ask(shared) {
  const app = await shared();
  onTestFinished(app.close);
  const body = JSON.stringify({ agent: "a", input: "Hello" });
  const response = await app.fetch(new Request("http://localhost/v1/runs?wait=true", { method: "POST", body }));
  return (await response.json()).output ?? response.status;
}

afterEach(() => vi.unstubAllEnvs());

it("opens nothing until it is called, and then one app for all definitions of a name", async () => {
  vi.stubEnv("NODE_ENV", "production");
  const [name, config] = [randomUUID(), vi.fn(async () => saying("first"))];
  const [first, second] = [sharedApp(name, config, everyone), sharedApp(name, saying("second"), everyone)];
  expect(config).not.toHaveBeenCalled();
  expect(new Set(await Promise.all([first(), second(), first()])).size).toBe(1);
  expect(await ask(second)).toBe("first");
  expect(config).toHaveBeenCalledOnce();
  expect(await ask(sharedApp(randomUUID(), saying("other"), everyone))).toBe("other");
});

it("takes up edited agents and sign-in during development, and keeps its runs", async () => {
  const name = randomUUID();
  const first = sharedApp(name, saying("old"), everyone);
  expect(await ask(first)).toBe("old");
  await expect(sharedApp(name, { agents: 1 }, everyone)()).rejects.toMatchObject({ code: "invalid_config" });
  expect(await ask(sharedApp(name, saying("new"), everyone))).toBe("new");
  expect(await ask(first)).toBe("new");
  expect(await (await first()).runtime.runs()).toHaveLength(3);
  expect(await ask(sharedApp(name, saying("new"), { authenticate: () => undefined }))).toBe(401);
});

it("tries again after it has failed to open", async () => {
  const config = vi.fn(() => saying("up")).mockRejectedValueOnce(new Error("The vault is down."));
  const shared = sharedApp(randomUUID(), config, everyone);
  await expect(shared()).rejects.toThrow("The vault is down.");
  expect(await ask(shared)).toBe("up");
});

it("needs a name", () => {
  expect(() => sharedApp(saying("x"), everyone)).toThrow("give the app a name first");
});

it("gives Next.js an address for the Studio that does not end in a slash", async () => {
  const app = await createApp(saying("x"), { ...everyone, basePath: "/api/belay" });
  onTestFinished(app.close);
  const get = (path) => app.fetch(Object.assign(new Request(`http://localhost${path}`), { nextUrl: {} }));
  expect((await get("/api/belay")).headers.get("location")).toBe("./belay/index.html");
  expect(await (await get("/api/belay/index.html")).text()).toContain("<title>Belay Studio</title>");
  expect((await get("/api/belay/v1/agents")).status).toBe(200);
});

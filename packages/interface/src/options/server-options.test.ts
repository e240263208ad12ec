import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../folder.fixture.ts";
import { createRuntime, loadConfig } from "../index.ts";

it("refuses a key whose scope was left blank, which would reach every scope", async () => {
  const folder = folderWith({ "belay.yaml": "agents: []\nserver:\n  keys:\n    - name: shop\n      scope:\n" });
  await expect(loadConfig({ path: join(folder, "belay.yaml") })).rejects.toThrow("its scope is empty");
  const server = { keys: [{ name: "shop", key: "k", scope: undefined }] };
  await expect(createRuntime({ agents: [], server })).rejects.toThrow("its scope is empty");
});

it("reads a key's user, and refuses one that has no id", async () => {
  const load = (user) => {
    const yaml = `agents: []\nserver:\n  keys:\n    - { name: shop, can: [chat, delegate], user: ${user} }\n`;
    return loadConfig({ path: join(folderWith({ "belay.yaml": yaml }), "belay.yaml") });
  };
  expect((await load("{ id: ann, roles: [gold] }")).server.keys[0].user).toEqual({ id: "ann", roles: ["gold"] });
  await expect(load("ann")).rejects.toThrow("give a user such as");
  await expect(load("{ id: '' }")).rejects.toThrow("user.id");
});

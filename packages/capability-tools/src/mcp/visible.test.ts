import { expect, it } from "vitest";
import { shop } from "./mcp.fixture.ts";
import { opened } from "./opened.fixture.ts";

it.each([
  [undefined, []],
  [["look"], ["s_look"]],
  [true, ["s_look", "s_put", "s_pay"]],
])("with visible: %j, shows customers %j", async (visible, shown) => {
  const { names, get } = await opened({ ...shop().options, prefix: "s_", visible });
  expect(names().filter((name) => get(name).visible)).toEqual(shown);
});

it("refuses a name in visible that the server lacks", async () => {
  await expect(opened({ ...shop().options, visible: ["lok"] })).rejects.toThrow('no tool "lok", which visible names');
});

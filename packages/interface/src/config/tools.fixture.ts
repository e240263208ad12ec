// Written out rather than made with tool(), because a config's modules are loaded by Node and this package may not be built.
const toolNamed = (name) => ({
  name,
  description: name,
  inputSchema: { type: "object" },
  effect: "read",
  timeoutMs: 1000,
  validate: (value) => ({ ok: true, value }),
  execute: () => name,
});

export const first = toolNamed("first");
export const second = toolNamed("second");

import { expect, it } from "vitest";
import { names } from "./flags.ts";
import { parseCommandLine } from "./program.ts";

it("takes the common flags before or after the command", () => {
  const { flags } = parseCommandLine(["--json", "runs", "--store", "memory"]);
  expect(flags).toEqual({ json: true, store: "memory" });
});

it.each([
  [["rnu", "hi"], /unknown command 'rnu' \(Did you mean run\?\)/],
  [["runs", "--stor=postgres://me:p@ss@host/db"], /--stor=postgres:\/\/me@host/],
  [["run"], /missing required argument 'input'\. See: belay run --help$/],
  [["runs", "--store"], /argument missing\. See: belay --help$/],
  [["--json", "runs", "all"], /too many arguments for 'runs'/],
  [["sessions", "prune"], /See: belay sessions prune --help$/],
  [["sessions", "lst"], /^unknown command 'lst'\. See: belay sessions --help$/],
  [["memory", "serch", "tea"], /^unknown command 'serch'\. See: belay memory --help$/],
  [["sessions", "list", "all"], /too many arguments for 'list'/],
  [["run", "hi", "--sesion", "s"], /Did you mean --session/],
  [["run", "hi", "--limit", "20"], /as in --limit steps=20/],
  [["run", "hi", "--data", "{a}"], /Write JSON/],
  [["run", "hi", "--user", '{"id":"ann","roles":"staff"}'], /roles: this must be a list/],
  [["chat", "--user", ""], /id: this must not be empty/],
])("refuses %j as bad usage", (argv, message) => {
  expect(() => parseCommandLine(argv)).toThrow(
    expect.objectContaining({ code: "usage", message: expect.stringMatching(message) }),
  );
});

it("adds the names of a repeated flag to the earlier ones", () => {
  expect(names("c", names("a, b"))).toEqual(["a", "b", "c"]);
});

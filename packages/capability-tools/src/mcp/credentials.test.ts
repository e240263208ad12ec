import { expect, it } from "vitest";
import { credentialsOf } from "./credentials.ts";

const found = ({ args = [], env = {} }) => [...new Set(credentialsOf({ command: "x", args, env }))];

it.each([
  [{ args: ["run", "-e", "GITHUB_TOKEN=t0ken", "-e", "MODE=fast", "example/key:latest"] }],
  [{ args: ["--env=GITHUB_TOKEN=t0ken"] }],
  [{ args: ["https://example.com/mcp", "--header", "Authorization: Bearer t0ken"] }],
  [{ args: ["--header", "X-Api-Key:t0ken", "--header", "Accept: text/plain"] }],
  [{ args: ["--config", '{"apiKey":"t0ken","region":"eu-central-1"}'] }],
  [{ env: { AUTH_HEADER: "Bearer t0ken" } }],
  [{ env: { MCP_HEADERS: '{"Authorization":"Bearer t0ken","Version":"2022-06-28"}' } }],
])("finds the credential inside %j, and nothing else", (server) => {
  expect(found(server)).toEqual(["t0ken"]);
});

it.each(["--url=postgres://app:t0ken@db/shop", "DATABASE_URL=postgres://app:t0ken@db/shop"])(
  "finds the password in %s",
  (arg) => expect(found({ args: [arg] })).toEqual(["t0ken", btoa("app:t0ken")]),
);

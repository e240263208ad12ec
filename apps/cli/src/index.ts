import { type BelayError, isBelayError, messageOf } from "@agent/contracts";
import { knownSecrets, secretsInEnv } from "@agent/interface/host";
import { exitCodeFor, exitCodes } from "./exit-codes.ts";
import { Invocation } from "./invocation.ts";
import { parseCommandLine } from "./program.ts";
import { Terminal } from "./terminal.ts";

/** The `belay` command. It ends the process itself, since a user's tools may hold connections open. */
export async function main(argv: readonly string[]): Promise<never> {
  let terminal: Terminal | undefined;
  let invocation: Invocation | undefined;
  let isReported = false;
  const report = (error: unknown): number => {
    const code = isBelayError(error) ? error.code : "unexpected";
    const { runId, session } = isBelayError(error) ? error : ({} as Partial<BelayError>);
    if (isReported) return exitCodeFor(code);
    isReported = true;
    terminal ??= new Terminal(argv.includes("--json"));
    const message = knownSecrets(secretsInEnv(process.env)).scrub(describe(error));
    terminal.result({ error: { code, message, runId, session } }, "");
    terminal.progress(`belay: ${message}`);
    return exitCodeFor(code);
  };

  // A reader that stops early, such as head, must not stop a run.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  process.on("uncaughtException", (error) => process.exit(report(error)));
  let isTerminated = false;
  process.once("SIGTERM", () => {
    isTerminated = true;
    void Promise.resolve(invocation?.close()).finally(() => process.exit(terminatedCode));
  });

  let exitCode: number = exitCodes.done;
  try {
    const request = parseCommandLine(argv);
    terminal = new Terminal(request?.flags.json ?? false);
    if (request) {
      invocation = new Invocation(request.flags, terminal);
      exitCode = (await request.perform(invocation)) ?? exitCodes.done;
      invocation.noteUnusedFlags();
    }
  } catch (error) {
    exitCode = report(error);
  }
  await invocation?.close();
  await terminal?.flush();
  process.exit(isTerminated ? terminatedCode : exitCode);
}

const terminatedCode = 143;

function describe(error: unknown): string {
  if (process.env.BELAY_DEBUG && error instanceof Error) {
    return [error, error.cause].flatMap((one) => (one instanceof Error ? [one.stack] : [])).join("\nCaused by: ");
  }
  return isBelayError(error) && error.code !== "unexpected"
    ? error.message
    : `${messageOf(error)} (unexpected; set BELAY_DEBUG=1 to see where)`;
}

// A process whose methods the benchmark calls, one at a time.
import { fork } from "node:child_process";
import { once } from "node:events";

const patienceMs = 600_000;

// Nothing else is inherited, so that no key, proxy or exporter of the user's reaches a contender.
const env = {
  PATH: process.env.PATH,
  SystemRoot: process.env.SystemRoot,
  NODE_ENV: "production",
  DO_NOT_TRACK: "1",
  LANGSMITH_TRACING: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
};

/** Starts a module that calls `offer`. Its output is shown only if it dies. */
export function startChild(module, { cwd, execArgv }) {
  const child = fork(module, { cwd, env, execArgv, stdio: ["ignore", "ignore", "pipe", "ipc"] });
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    errors = (errors + text).slice(-2000);
  });
  const gone = once(child, "exit");
  const kill = () => child.kill("SIGKILL");

  return {
    async call(method, input) {
      const timer = setTimeout(kill, patienceMs);
      child.send({ method, input }, () => {});
      const died = gone.then(([code, signal]) => [{ error: `Its process ended (${signal ?? code}). ${errors}` }]);
      const [{ output, error }] = await Promise.race([once(child, "message"), died]);
      clearTimeout(timer);
      if (error !== undefined) throw new Error(error);
      return output;
    },
    async kill() {
      kill();
      await gone;
    },
    async stop() {
      const timer = setTimeout(kill, 30_000);
      if (child.connected) child.disconnect();
      await gone;
      clearTimeout(timer);
    },
  };
}

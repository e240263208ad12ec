import { type Answer, type ExecutionResult, type Executor, type Interrupt, parseJson, textOf } from "@agent/contracts";
import type { FakeProcess } from "./mortal-store.ts";

/**
 * Records what a scenario's tasks really did, and outlives the simulated crash. It can therefore say whether a write
 * with an unknown outcome happened.
 */
export class Witness {
  readonly #replies = new Map<string, ExecutionResult>();
  /** How each write's last attempt ended, by idempotency key. */
  readonly #attempts = new Map<string, ExecutionResult>();
  /** The idempotency key of each write whose outcome has been unknown, by its run, tool and arguments. */
  readonly #keys = new Map<string, string>();
  /** The idempotency keys of flows' steps, whose results are JSON. */
  readonly #steps = new Set<string>();
  #calls = 0;

  /** `diesAt` is asked before each tool call, counted from 1. */
  executor(standard: Executor, life: FakeProcess, diesAt: (count: number) => "before" | "after" | undefined): Executor {
    return {
      execute: async (task, options) => {
        if (life.isDead) throw new Error("dead");
        if (task.kind === "model") {
          // A reply that a crash lost is given again, so that a script needs no step for it.
          const reply = this.#replies.get(task.id) ?? (await standard.execute(task, options));
          if (reply.status === "success") this.#replies.set(task.id, reply);
          return reply;
        }
        if (task.kind === "agent") return standard.execute(task, options);
        const { tool, arguments: input, idempotencyKey: key } = task.input;
        if (task.action === "prepare") return standard.execute(task, options);
        if (task.action === "reconcile") {
          this.#keys.set(task.contextRef.runId + tool + input, key);
          const result = await standard.execute(task, options);
          // Only an attempt that threw or timed out can still take effect, so for any other there is no need to wait for settleMs.
          const isNo = result.status === "success" && result.output.type === "not-happened";
          return isNo && this.#truthOf(key) ? { ...result, output: { type: "not-happened", settleMs: 0 } } : result;
        }

        const when = diesAt(++this.#calls);
        if (when === "before") {
          await life.kill();
          throw new Error("dead");
        }
        const result = await standard.execute(task, options);
        this.#attempts.set(key, result);
        if (task.purpose === "flow") this.#steps.add(key);
        if (when === "after") await life.kill();
        return result;
      },
    };
  }

  /** What a person who checked would say of an unknown outcome. Undefined for a write that threw or timed out. */
  truthAbout({ runId, tool, input }: Interrupt): Answer | undefined {
    return this.#truthOf(this.#keys.get(runId + tool + JSON.stringify(input)) ?? "");
  }

  #truthOf(key: string): Answer | undefined {
    const result = this.#attempts.get(key);
    if (result?.status !== "success") return !result || result.error.noEffect ? { type: "not-happened" } : undefined;
    const text = result.output.type === "result" ? textOf(result.output.content) : undefined;
    return { type: "happened", output: this.#steps.has(key) ? parseJson(text ?? "") : text };
  }
}

import {
  type Delta,
  type Middleware,
  type RunError,
  synchronous,
  type TextFilter,
  type TextStream,
} from "@agent/contracts";
import { guardFailure } from "./hooks.ts";

/**
 * Passes one attempt's deltas to readers: first through each middleware's `stream` filter, then through the filters
 * that always apply.
 */
export class LiveText {
  /**
   * True if some middleware checks replies and has no `stream` filter. Nothing is then shown until the whole reply has
   * passed.
   */
  readonly waits: boolean;
  /** True if no middleware checks replies, so that what is shown can never turn out to be blocked or replaced. */
  readonly isFinal: boolean;
  /** Set once a filter has thrown, after which nothing more is shown. */
  failure: RunError | undefined;
  /** The text that has been let through. */
  shown = "";
  readonly #middleware: readonly Middleware[];
  readonly #always: readonly Pick<TextFilter, "stream">[];
  readonly #emit: (delta: Delta) => void;
  readonly #chains: Partial<Record<Delta["type"], TextStream[]>> = {};

  constructor(
    middleware: readonly Middleware[],
    always: readonly Pick<TextFilter, "stream">[],
    emit: (delta: Delta) => void,
  ) {
    this.waits = middleware.some(({ afterModel, onOutput, stream }) => (afterModel || onOutput) && !stream);
    this.isFinal = !middleware.some(({ afterModel, onOutput }) => afterModel || onOutput);
    this.#middleware = this.waits ? [] : middleware;
    this.#always = always;
    this.#emit = emit;
  }

  push({ type, text }: Delta): void {
    this.#chains[type] ??= this.#chain(type);
    this.#chains[type][0]?.push(text);
  }

  end(): void {
    for (const chain of Object.values(this.#chains)) for (const stream of chain) stream.end();
  }

  #show(delta: Delta): void {
    if (delta.text === "" || this.failure) return;
    if (delta.type === "text") this.shown += delta.text;
    this.#emit(delta);
  }

  #chain(type: Delta["type"]): TextStream[] {
    const chain: TextStream[] = [];
    const onward = (): ((text: string) => void) => {
      const [next] = chain;
      return next ? (text) => next.push(text) : (text) => this.#show({ type, text });
    };
    for (const filter of this.#always.toReversed()) chain.unshift(filter.stream(onward()));
    for (const [at, one] of [...this.#middleware.entries()].reverse()) {
      const { stream: make } = one;
      if (typeof make !== "function") continue;
      const emit = onward();
      let own: TextStream | undefined;
      const attempt = (use: (stream: TextStream) => void): void => {
        try {
          own ??= synchronous(make.call(one, emit));
          if (typeof own?.push !== "function") throw new Error("it must return { push, end }");
          synchronous(use(own));
        } catch (error) {
          this.failure ??= guardFailure(one, at, "stream", error);
        }
      };
      chain.unshift({ push: (text) => attempt((it) => it.push(text)), end: () => attempt((it) => it.end()) });
    }
    return chain;
  }
}

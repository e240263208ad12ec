import { BelayError, isBelayError, isRecord, type RunEvent } from "@agent/contracts";
import type { RunHandle } from "@agent/interface";

/** The fields that hold the id of a session or a run, or a list of them. */
const idFields = new Set(["session", "runId", "rootRunId", "parentRunId", "runs", "nextCursor", "damaged"]);

/** The fields that hold what a person, a model or a tool gave. An approver must see those exactly as they are. */
const contentFields = new Set(["input", "output", "answer", "schema", "inputSchema", "actions", "messages", "usage"]);

/** Puts a caller's names in place of stored ids, in all that goes out to that caller. */
export class WithNames {
  readonly #suffixes: readonly string[];

  /** `suffixes` are those that the caller's ids can have. Any other is left, as the caller needs it to tell ids apart. */
  constructor(suffixes: readonly string[]) {
    this.#suffixes = suffixes;
  }

  /** The name in an id. It is the same however many of the caller's suffixes the id has. */
  id(id: string): string {
    const suffix = this.#suffixes.find((one) => id.endsWith(one));
    return suffix ? this.id(id.slice(0, -suffix.length)) : id;
  }

  /** A copy of a record that Belay made, such as a run's info, an event, a tree or a page. */
  record<T>(value: T): T {
    if (Array.isArray(value)) return value.map((item) => this.record(item)) as T;
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, this.#field(key, field)])) as T;
  }

  /** What the promise gives, as a `record`, or its error. */
  result<T>(promise: Promise<T>): Promise<T> {
    return promise.then((value) => this.record(value), this.rethrow);
  }

  run<T>(run: RunHandle<T>): RunHandle<T> {
    return {
      id: this.id(run.id),
      session: this.id(run.session),
      info: () => this.result(run.info()),
      outcome: () => this.result(run.outcome()),
      explain: () => this.result(run.explain()),
      request: (step, { child } = {}) => run.request(step, { child: this.childOf(run.id, child) }).catch(this.rethrow),
      events: (options) => this.events(() => run.events(options)),
    };
  }

  /** The id that a caller means by `child`, which may name the run itself. */
  childOf(runId: string, child: string | undefined): string | undefined {
    return child !== undefined && this.id(child) === this.id(runId) ? runId : child;
  }

  /** A generator would not do, since it cannot be left while it waits. */
  events<Event = RunEvent>(open: () => AsyncIterableIterator<Event>): AsyncIterableIterator<Event> {
    let events: AsyncIterableIterator<Event>;
    try {
      events = open();
    } catch (error) {
      return this.rethrow(error);
    }
    return {
      next: () => this.result(events.next()),
      return: async () => (await events.return?.()) ?? { done: true, value: undefined },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  readonly rethrow = (error: unknown): never => {
    if (!isBelayError(error)) throw error;
    const { code, message, runId, session, retryAfterMs, cause } = error;
    if (![message, runId, session].some((text) => text && this.#text(text) !== text)) throw error;
    const ids = this.record({ runId, session });
    throw new BelayError(code, this.#text(message), { class: error.class, retryAfterMs, cause, ...ids });
  };

  #field(key: string, field: unknown): unknown {
    if (contentFields.has(key)) return field;
    if (idFields.has(key) && typeof field === "string") return this.id(field);
    if (idFields.has(key) && Array.isArray(field)) return field.map((item) => this.#field(key, item));
    if (key === "error" && isRecord(field)) return { ...field, message: this.#text(String(field.message)) };
    return this.record(field);
  }

  /** One of Belay's messages, which may quote ids. */
  #text(text: string): string {
    return this.#suffixes.reduce((rest, suffix) => rest.replaceAll(suffix, ""), text);
  }
}

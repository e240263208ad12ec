import { mapStrings, type Secrets } from "@agent/contracts";
import { formsOf, redacted } from "./known-secrets.ts";
import { StringSet } from "./string-set.ts";

/** How many characters of credentials that are no longer in use are remembered. */
const mostIdleChars = 4_000_000;
/** What each counts for besides its text, so that their number is bounded too. */
const overheadChars = 200;

type Scope = string | undefined;
type Entry = { scope: Scope; forms: string[]; size: number; holders: number };

/**
 * Credentials that were fetched for a scope, and must be redacted. There is no end to them, so one is remembered while
 * it is in use, and after that until newer ones need its room.
 */
export class FetchedSecrets {
  readonly #maxIdleChars: number;
  readonly #all = new StringSet();
  readonly #byScope = new Map<Scope, { strings: StringSet; count: number }>();
  readonly #entries = new Map<string, Entry>();
  /** The entries that nobody holds, the longest unused first. */
  readonly #idle = new Map<string, Entry>();
  #idleChars = 0;

  constructor(maxIdleChars = mostIdleChars) {
    this.#maxIdleChars = maxIdleChars;
  }

  /** Redacts the value from now on. Call the function that it returns once, when the value is no longer in use. */
  hold(scope: Scope, value: string): () => void {
    const key = JSON.stringify([scope, value]);
    const entry = this.#entries.get(key) ?? this.#remember(key, scope, value);
    if (this.#idle.delete(key)) this.#idleChars -= entry.size;
    entry.holders++;
    return () => {
      if (--entry.holders > 0) return;
      this.#idle.set(key, entry);
      this.#idleChars += entry.size;
      for (const oldest of this.#idle) {
        if (this.#idleChars <= this.#maxIdleChars) break;
        this.#forget(...oldest);
      }
    };
  }

  /**
   * The `configured` secrets and these together. A tenant may choose its own credential, and so could make any text a
   * secret. That is why `within` leaves out those of other scopes, and why the configured ones are replaced first.
   */
  besides(configured: Secrets): Secrets {
    const within = (scope: Scope): Secrets => ({
      ...joined(configured, () => this.#byScope.get(scope)?.strings),
      within,
    });
    return { ...joined(configured, () => (this.#entries.size > 0 ? this.#all : undefined)), within };
  }

  #remember(key: string, scope: Scope, value: string): Entry {
    // A server may echo the token of an Authorization header without its scheme.
    const token = value.trim().replace(/^(Bearer|Basic|Token|ApiKey) +/i, "");
    const forms = [...new Set([value.trim(), token].flatMap(formsOf))];
    const entry = { scope, forms, size: forms.join("").length + key.length + overheadChars, holders: 0 };
    const own = this.#byScope.get(scope) ?? { strings: new StringSet(), count: 0 };
    own.count++;
    for (const form of forms) for (const strings of [this.#all, own.strings]) strings.add(form);
    this.#byScope.set(scope, own);
    this.#entries.set(key, entry);
    return entry;
  }

  #forget(key: string, { scope, forms, size }: Entry): void {
    const own = this.#byScope.get(scope);
    for (const form of forms) for (const strings of [this.#all, own?.strings]) strings?.delete(form);
    if (own && --own.count === 0) this.#byScope.delete(scope);
    this.#entries.delete(key);
    this.#idle.delete(key);
    this.#idleChars -= size;
  }
}

/** `fetched` is asked each time, because a stream may begin before its credential has been fetched. */
function joined(configured: Secrets, fetched: () => StringSet | undefined): Secrets {
  const scrubText = (text: string): string => {
    let [clean, from] = ["", 0];
    for (const [start, end] of fetched()?.rangesIn(text) ?? []) {
      clean += text.slice(from, start) + redacted;
      from = end;
    }
    return clean + text.slice(from);
  };
  return {
    foundIn: (text) => configured.foundIn(text) || Boolean(fetched()?.rangesIn(text).length),
    scrub: (value) => (fetched() ? mapStrings(configured.scrub(value), scrubText) : configured.scrub(value)),
    stream(emit) {
      let held = "";
      const first = configured.stream((piece) => {
        const text = held + piece;
        const cut = fetched()?.safeLength(text) ?? text.length;
        held = text.slice(cut);
        if (cut > 0) emit(scrubText(text.slice(0, cut)));
      });
      return {
        push: first.push,
        end() {
          first.end();
          if (held !== "") emit(scrubText(held));
          held = "";
        },
      };
    },
  };
}

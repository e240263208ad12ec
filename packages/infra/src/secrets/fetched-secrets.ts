import { mapStrings, type Secrets } from "@agent/contracts";
import { formsOf, redacted } from "./known-secrets.ts";
import { piecesOf, StringSet } from "./string-set.ts";

/** How many characters of credentials that are no longer in use are remembered. One scope may have a quarter. */
const mostIdleChars = 4_000_000;
/** What each counts for besides its text, so that their number is bounded too. */
const overheadChars = 200;

type Scope = string | undefined;
type Entry = { key: string; scope: Scope; strings: string[]; size: number; holders: number };

/** The credentials of one scope, or of all. */
class Group {
  readonly strings = new StringSet();
  /** Those that nobody holds, the longest unused first. */
  readonly idle = new Set<Entry>();
  idleChars = 0;
  count = 0;
}

/**
 * Credentials that were fetched for a scope, and must be redacted. There is no end to them, so one is remembered while
 * it is in use, and after that until newer ones need its room.
 */
export class FetchedSecrets {
  readonly #maxIdleChars: number;
  readonly #all = new Group();
  readonly #byScope = new Map<Scope, Group>();
  readonly #entries = new Map<string, Entry>();

  constructor(maxIdleChars = mostIdleChars) {
    this.#maxIdleChars = maxIdleChars;
  }

  /** Redacts the value from now on. Call the function that it returns once, when the value is no longer in use. */
  hold(scope: Scope, value: string): () => void {
    const key = JSON.stringify([scope, value]);
    const entry = this.#entries.get(key) ?? this.#remember(key, scope, value);
    const own = this.#groupOf(scope);
    for (const group of [own, this.#all]) if (group.idle.delete(entry)) group.idleChars -= entry.size;
    entry.holders++;
    return () => {
      if (--entry.holders > 0) return;
      for (const group of [own, this.#all]) {
        group.idle.add(entry);
        group.idleChars += entry.size;
      }
      // A scope with ever new credentials pushes out its own, and not those whose results are about to be stored.
      this.#trim(own, this.#maxIdleChars / 4);
      this.#trim(this.#all, this.#maxIdleChars);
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
    return { ...joined(configured, () => (this.#all.count > 0 ? this.#all.strings : undefined)), within };
  }

  #groupOf(scope: Scope): Group {
    const group = this.#byScope.get(scope) ?? new Group();
    this.#byScope.set(scope, group);
    return group;
  }

  #remember(key: string, scope: Scope, value: string): Entry {
    // A server may echo the token of an Authorization header without its scheme.
    const token = value.trim().replace(/^(Bearer|Basic|Token|ApiKey) +/i, "");
    const strings = [...new Set([value.trim(), token].flatMap(formsOf).flatMap(piecesOf))];
    const entry = { key, scope, strings, size: strings.join("").length + key.length + overheadChars, holders: 0 };
    for (const group of [this.#groupOf(scope), this.#all]) {
      group.count++;
      for (const string of strings) group.strings.add(string);
    }
    this.#entries.set(key, entry);
    return entry;
  }

  #trim(group: Group, room: number): void {
    for (const oldest of group.idle) {
      if (group.idleChars <= room) return;
      this.#forget(oldest);
    }
  }

  #forget(entry: Entry): void {
    const own = this.#groupOf(entry.scope);
    for (const group of [own, this.#all]) {
      group.count--;
      group.idle.delete(entry);
      group.idleChars -= entry.size;
      for (const string of entry.strings) group.strings.delete(string);
    }
    if (own.count === 0) this.#byScope.delete(entry.scope);
    this.#entries.delete(entry.key);
  }
}

/** `fetched` is asked each time, because a stream may begin before its credential has been fetched. */
function joined(configured: Secrets, fetched: () => StringSet | undefined): Secrets {
  /** Redacts the text up to `end`. Its first `covered` characters, and those up to the result's, already have a mark. */
  const scrubUpTo = (text: string, end: number, covered: number): { clean: string; covered: number } => {
    let [clean, from] = ["", covered];
    for (const [start, stop] of fetched()?.rangesIn(text) ?? []) {
      if (start >= end) break;
      if (start >= from) clean += text.slice(from, start) + redacted;
      from = Math.max(from, stop);
    }
    return { clean: clean + text.slice(from, end), covered: from };
  };
  const scrubText = (text: string): string => scrubUpTo(text, text.length, 0).clean;
  return {
    foundIn: (text) => configured.foundIn(text) || Boolean(fetched()?.rangesIn(text).length),
    scrub: (value) => (fetched() ? mapStrings(configured.scrub(value), scrubText) : configured.scrub(value)),
    stream(emit) {
      let [held, covered] = ["", 0];
      const pass = (text: string, end: number): void => {
        const passed = scrubUpTo(text, end, covered);
        held = text.slice(end);
        covered = Math.max(0, passed.covered - end);
        if (passed.clean !== "") emit(passed.clean);
      };
      const first = configured.stream((piece) => {
        const text = held + piece;
        pass(text, fetched()?.firstUnfinishedIn(text) ?? text.length);
      });
      return {
        push: first.push,
        end() {
          first.end();
          pass(held, held.length);
        },
      };
    },
  };
}

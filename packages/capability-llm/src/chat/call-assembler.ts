import { isRecord, type Json, parseJson, type ToolSpec } from "@agent/contracts";
import { nonEmpty } from "../loose-json.ts";
import { JsonScanner } from "../parsing/json-spans.ts";
import { argumentsText } from "../wire/call-arguments.ts";
import { wireName } from "../wire/tool-names.ts";

export type AssembledCall = { id?: string; name: string; arguments: string; extra?: Json };

/**
 * A call that is being assembled. `finished` caches its complete arguments: it is null while they are known to be
 * incomplete, and undefined until they are checked.
 */
type Draft = {
  index?: unknown;
  id?: string;
  name: string;
  pieces: string[];
  scanner: JsonScanner;
  finished?: string | null;
  extra?: Json;
};

type Fragment = { index: unknown; id?: string; name: string; text: string };

/**
 * Joins streamed fragments into tool calls. A fragment's index, id and name are only hints, because servers omit,
 * repeat and share all three. Fragments that could be one call or two are taken as one, since running a call that the
 * model never made is the worse mistake.
 */
export class CallAssembler {
  readonly #drafts: Draft[] = [];
  readonly #byIndex = new Map<unknown, Draft>();
  readonly #byId = new Map<string, Draft>();
  readonly #tools: readonly ToolSpec[];

  constructor(tools: readonly ToolSpec[]) {
    this.#tools = tools;
  }

  /**
   * Adds one fragment, and returns the text in it that is new. `whole` is set for a reply that was not streamed, in
   * which each fragment is a complete call.
   */
  add(given: unknown, whole: boolean): string {
    if (!isRecord(given)) return "";
    const call = isRecord(given.function) ? given.function : given;
    const index = whole ? `whole ${this.#drafts.length}` : (given.index ?? undefined);
    const id = nonEmpty(given.id);
    const name = nonEmpty(call.name) ?? "";
    const text = argumentsText(call.arguments);
    const fragment = { index, id, name, text };

    let draft = whole ? undefined : this.#current(fragment);
    if (!draft || this.#startsAnother(draft, fragment)) {
      draft = { index, id, name: "", pieces: [], scanner: new JsonScanner() };
      this.#drafts.push(draft);
      if (id !== undefined) this.#byId.set(id, draft);
    }
    if (index !== undefined) this.#byIndex.set(index, draft);
    if (name !== draft.name) draft.name = name.startsWith(draft.name) ? name : draft.name + name;
    if (given.extra_content) draft.extra = given.extra_content as Json;
    if (text === "") return name;
    const previous = draft.pieces.at(-1) ?? "";
    draft.pieces.push(text);
    draft.scanner.read(text);
    draft.finished = undefined;
    return previous.startsWith("{") && text.startsWith(previous) ? text.slice(previous.length) : text;
  }

  calls(): AssembledCall[] {
    const isSameCall = (a: Draft, b: Draft | undefined): boolean =>
      b !== undefined && a.name === b.name && a.index === b.index;
    // Some servers send a call's name twice. A draft with no arguments, next to one with the same name and index, is
    // such a repeat and not a call.
    const isRepeat = (draft: Draft, at: number): boolean =>
      isSameCall(draft, this.#drafts[at + 1]) ||
      (isSameCall(draft, this.#drafts[at - 1]) && this.#drafts[at - 1]?.pieces.length !== 0);
    return this.#drafts
      .filter((draft, at) => draft.pieces.length > 0 || (draft.name !== "" && !isRepeat(draft, at)))
      .map(({ id, name, pieces, extra }) => ({ id, name, arguments: joined(pieces), extra }));
  }

  /** The call that a fragment may continue, going by its id and index. */
  #current({ index, id, name }: Fragment): Draft | undefined {
    const known = id === undefined ? undefined : this.#byId.get(id);
    if (known && (index === undefined || known.index === index)) return known;
    if (index === undefined) return this.#drafts.at(-1);
    return this.#byIndex.get(index) ?? (known && name === "" && finishedText(known) === null ? known : undefined);
  }

  /** Whether a fragment begins a new call, although its id or index points to `draft`. */
  #startsAnother(draft: Draft, { id, name, text }: Fragment): boolean {
    if (name === "" || draft.name === "") return false;
    const sameId = id !== undefined && id === draft.id;
    const sameName = name === draft.name;
    if (draft.pieces.length === 0) {
      if (id !== undefined && draft.id !== undefined && !sameId) return true;
      // A name that follows a complete tool name starts another call, unless it could be the rest of a longer tool
      // name.
      const names = sameName ? [] : this.#tools.map((tool) => wireName(tool.name));
      return (
        names.includes(draft.name) &&
        !names.some((known) => known.startsWith(draft.name + name) || (known === name && name.startsWith(draft.name)))
      );
    }
    if (sameName && text !== "" && !text.trimStart().startsWith("{")) return false;
    const finished = finishedText(draft);
    if (finished === null) return id !== undefined && !sameId && !sameName;
    return !(sameId && sameName && (text === "" || text === finished || finished === "{}"));
  }
}

/**
 * The draft's arguments if they are complete JSON, or else null. The scanner is asked before parsing, because a server
 * that repeats the name on every piece would otherwise cost a parse for each.
 */
function finishedText(draft: Draft): string | null {
  if (draft.finished === undefined) {
    const { pieces, scanner } = draft;
    const last = pieces.at(-1) ?? "";
    const mayBe = scanner.isClosed || (last.endsWith("}") && last.startsWith(pieces[0] ?? "") && isJson(last));
    const text = mayBe ? joined(pieces) : "";
    draft.finished = isJson(text) ? text : null;
  }
  return draft.finished;
}

function joined(pieces: string[]): string {
  const text = pieces.join("");
  const last = pieces.at(-1);
  if (pieces.length < 2 || last === undefined || isJson(text)) return text;
  // Some servers resend everything so far in each piece, or the whole at the end, or open with an empty object.
  const before = pieces.slice(0, -1);
  if (isJson(last) && (before.every((piece) => last.startsWith(piece)) || before.join("") === last)) return last;
  const rest = text.slice(2);
  return pieces[0] === "{}" && isJson(rest) ? rest : text;
}

function isJson(text: string): boolean {
  return parseJson(text) !== undefined;
}

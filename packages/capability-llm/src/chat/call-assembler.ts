import { isRecord, type Json, parseJson } from "@agent/contracts";
import { JsonScanner } from "../parsing/json-spans.ts";
import { argumentsText } from "../wire/json-text.ts";

export type AssembledCall = { id?: string; name: string; arguments: string; extra?: Json };

type Draft = { index?: unknown; id?: string; name: string; pieces: string[]; scanner: JsonScanner; extra?: Json };

/** Joins streamed fragments into calls. Index, id and name are only hints: servers omit, repeat and share all three. */
export class CallAssembler {
  readonly #drafts: Draft[] = [];
  readonly #byIndex = new Map<unknown, Draft>();
  readonly #byId = new Map<string, Draft>();

  /** `whole` is for a reply that was not streamed, where each fragment is a call. Returns the text that is new. */
  add(fragment: unknown, whole: boolean): string {
    if (!isRecord(fragment)) return "";
    const { name: given, arguments: piece } = isRecord(fragment.function) ? fragment.function : fragment;
    const name = typeof given === "string" ? given : "";
    const id = typeof fragment.id === "string" && fragment.id !== "" ? fragment.id : undefined;
    const index = fragment.index ?? undefined;
    const text = argumentsText(piece);

    let draft = whole ? undefined : this.#current(index, id);
    if (!draft || startsAnother(draft, { id, name, text })) {
      draft = { index, id, name: "", pieces: [], scanner: new JsonScanner() };
      this.#drafts.push(draft);
      if (index !== undefined) this.#byIndex.set(index, draft);
      if (id !== undefined) this.#byId.set(id, draft);
    }
    if (name !== draft.name) draft.name = name.startsWith(draft.name) ? name : draft.name + name;
    if (fragment.extra_content) draft.extra = fragment.extra_content as Json;
    if (text === "") return name;
    const previous = draft.pieces.at(-1) ?? "";
    draft.pieces.push(text);
    draft.scanner.read(text);
    return previous.startsWith("{") && text.startsWith(previous) ? text.slice(previous.length) : text;
  }

  calls(): AssembledCall[] {
    return this.#drafts
      .filter((draft) => draft.name !== "" || draft.pieces.length > 0)
      .map(({ id, name, pieces, extra }) => ({ id, name, arguments: joined(pieces), extra }));
  }

  #current(index: unknown, id: string | undefined): Draft | undefined {
    const known = id === undefined ? undefined : this.#byId.get(id);
    if (known && known.index === index) return known;
    return index === undefined ? this.#drafts.at(-1) : this.#byIndex.get(index);
  }
}

function startsAnother(draft: Draft, { id, name, text }: { id?: string; name: string; text: string }): boolean {
  if (name === "" || draft.name === "") return false;
  const sameId = id !== undefined && id === draft.id;
  if (draft.pieces.length === 0) return id !== undefined && draft.id !== undefined && !sameId;
  // Checked first, so that a server which repeats the name on every piece does not cost a parse for each.
  if (!mayBeFinished(draft)) return id !== undefined && !sameId && name !== draft.name;
  if (name === draft.name && text !== "" && !text.trimStart().startsWith("{")) return false;
  const finished = joined(draft.pieces);
  if (!isJson(finished)) return false;
  // The same call sent again is not a second call: running a write twice is the worse mistake.
  return !(sameId && name === draft.name && (text === "" || text === finished));
}

function mayBeFinished({ pieces, scanner }: Draft): boolean {
  const last = pieces.at(-1) ?? "";
  return scanner.isClosed || (last.endsWith("}") && last.startsWith(pieces[0] ?? "") && isJson(last));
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

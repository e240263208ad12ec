import { Socket } from "node:net";
import { Stream } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { isPromise } from "node:util/types";
import {
  bytesOf,
  type ContentPart,
  circularNote,
  type FilePart,
  isTextType,
  jsonForm,
  outputText,
  parseJson,
  partsIn,
  plainJsonText,
  textPart,
  typeNameOf,
  unreadable,
} from "@agent/contracts";
import { attachmentOrNote } from "@agent/infra";
import { type Attachment, attachmentIn } from "./attachment-in.ts";
import { withoutClientCredentials, withoutCredentials } from "./http-credentials.ts";
import { fullAllowance, type Items, readItems } from "./read-items.ts";
import { resultAttachment } from "./result-attachment.ts";

/**
 * How long a stream is waited for, since it may never end. Only a stream that is itself the output has the rest of the
 * tool's time.
 */
const waitMs = { wholeResponse: 5_000, other: 2_000 };

type Convert = (content: unknown) => unknown;

/**
 * A tool's output as the model reads it: its text or its JSON, and then the images and files in it. Streams and
 * iterators in it are read first. The tool has already run, so this never rejects, and it ends as soon as `signal`
 * aborts. A note stands for whatever could not be read.
 */
export async function resultParts(output: unknown, signal: AbortSignal): Promise<ContentPart[]> {
  const text =
    typeof output === "string" ? output : plainJsonText(output, (value) => partsIn(value) ?? attachmentIn(value));
  if (text !== undefined) return [textPart(text)];
  try {
    const parts = partsIn(output) ?? listedParts(output);
    if (parts) return parts;
  } catch {
    // A getter threw while the output was searched for parts. The rest of it can still be shown.
  }
  return new ResultReader(output, signal).read().catch((error) => [textPart(unreadable(error))]);
}

/** The parts of an output that is nothing but parts, of which at least one is an image or a file. */
function listedParts(output: unknown): ContentPart[] | undefined {
  const items = Array.isArray(output) ? output : [output];
  if (!items.some(attachmentIn)) return undefined;
  const parts = items.map((item) => {
    const { part, rest } = attachmentIn(item) ?? {};
    if (part) return rest ? undefined : part;
    const { type, text, ...others } = Object(item);
    return type === "text" && typeof text === "string" && Object.keys(others).length === 0 ? textPart(text) : undefined;
  });
  if (!parts.every((part) => part !== undefined)) return undefined;
  return parts.map((part) => (part.type === "text" ? part : resultAttachment(part, labelOf(part))));
}

const labelOf = (part: Attachment): string => ("name" in part && part.name) || part.type;

/** Stands in the JSON for a value that is still being read. */
class Later {
  form: unknown;

  toJSON(): unknown {
    // `JSON.stringify` does not call `toJSON` again on what one returns.
    const form = Object(this.form);
    return typeof form.toJSON === "function" ? form.toJSON() : this.form;
  }
}

class ResultReader {
  readonly #output: unknown;
  readonly #signal: AbortSignal;
  readonly #attachments: ContentPart[] = [];
  readonly #reads: Promise<unknown>[] = [];
  /** A stream can be read only once, but the output may refer to it twice. */
  readonly #items = new Map<object, Promise<Items>>();
  readonly #allowance = fullAllowance();
  #holdsHttpMessage = false;
  #timer: NodeJS.Timeout | undefined;
  #stop = (_reason: unknown): void => {};
  readonly #stopped = new Promise<never>((_, reject) => {
    this.#stop = reject;
  });

  constructor(output: unknown, signal: AbortSignal) {
    this.#output = output;
    this.#signal = signal;
    this.#stopped.catch(() => {});
  }

  async read(): Promise<ContentPart[]> {
    const onAbort = (): void => this.#stop(this.#signal.reason);
    this.#signal.addEventListener("abort", onAbort);
    // If the tool itself finished late, the signal has already aborted, so the timer bounds the reading instead.
    if (this.#signal.aborted) this.#stopAfter(waitMs.other);
    const form = jsonForm(this.#output, (value, nest, usual) => this.#formOf(value, nest, usual));
    // A read can add further reads to the list.
    for (const read of this.#reads) await read;
    clearTimeout(this.#timer);
    this.#signal.removeEventListener("abort", onAbort);

    const whole = form instanceof Later ? form.toJSON() : form;
    const isText = typeof whole === "string" && (form instanceof Later || bytesOf(this.#output) !== undefined);
    return [textPart(isText ? whole : this.#jsonOf(whole)), ...this.#attachments];
  }

  #jsonOf(form: unknown): string {
    const json = JSON.stringify(form) ?? "null";
    // A client's response is often a plain object, which shows what it is only by its cycles.
    if (!this.#holdsHttpMessage && !json.includes(`"${circularNote}"`)) return json;
    return JSON.stringify(withoutClientCredentials(JSON.parse(json)));
  }

  #stopAfter(ms: number): void {
    this.#timer ??= setTimeout(() => this.#stop(new Error(`it had not ended after ${ms} ms`)), ms);
  }

  #formOf(value: object, nest: () => Convert, usual: () => unknown): unknown {
    this.#holdsHttpMessage ||= isHttpMessage(value);
    if (value instanceof Error) {
      // A client's error carries its request. It is redacted when it is written, since parts of it may still be read.
      const form = usual();
      return { toJSON: () => withoutClientCredentials(parseJson(JSON.stringify(form))) };
    }
    const { part, rest } = attachmentIn(value) ?? {};
    // Inside other data, an address is only mentioned. The vendor is not made to fetch it.
    if (part && (part.data !== undefined || /^data:/i.test(part.url))) {
      const data = this.#attach(part);
      return rest ? nest()({ ...rest, ...(part.url ? { url: data } : { data }) }) : data;
    }
    // Only a real promise is looked into. Awaiting another thenable, such as a query builder, would run it.
    if (isPromise(value))
      return this.#later(Promise.race([value, setImmediate("[A promise that is still pending]")]).then(nest()));
    if (isTagged<Headers>(value, "Headers")) return withoutCredentials([...value]);
    if (isTagged<Request>(value, "Request"))
      return withoutCredentials({ method: value.method, url: value.url, headers: [...value.headers] });
    if (isTagged<Response>(value, "Response")) return this.#later(this.#response(value));
    if (isTagged<Blob>(value, "Blob", "File")) return this.#later(this.#body(value, value.stream(), value));
    // A connection that some client's object refers to is not the tool's data.
    const isConnection = value instanceof Socket && value !== this.#output;
    if (isConnection || (value instanceof Stream && !(Symbol.asyncIterator in value))) return `[${typeNameOf(value)}]`;
    if (value instanceof Stream || isTagged<ReadableStream>(value, "ReadableStream"))
      return this.#later(this.#stream(value, nest()));
    if (!isSequence(value)) return undefined;
    const convert = nest();
    return this.#later(this.#itemsOf(value).then((read) => convert(listOf(read))));
  }

  #later(reading: Promise<unknown>): Later {
    const later = new Later();
    this.#reads.push(reading.catch(unreadable).then((form) => Object.assign(later, { form })));
    return later;
  }

  #itemsOf(owner: object, source: object = owner): Promise<Items> {
    if (owner !== this.#output) this.#stopAfter(waitMs.other);
    else if (isTagged(owner, "Response")) this.#stopAfter(waitMs.wholeResponse);
    const items = this.#items.get(owner) ?? readItems(source as AsyncIterable<unknown>, this.#allowance, this.#stopped);
    this.#items.set(owner, items);
    return items;
  }

  async #response(response: Response): Promise<unknown> {
    const { ok, status, bodyUsed, headers } = response;
    const body =
      bodyUsed && !this.#items.has(response)
        ? "[A Response whose body was already read]"
        : await this.#body(response, response.body ?? [], { type: headers.get("content-type") ?? "" });
    return ok && body !== "" ? body : { status, body };
  }

  /** A stream of text or bytes is one body. A stream of other values is a list. */
  async #stream(stream: object, convert: Convert): Promise<unknown> {
    const read = await this.#itemsOf(stream);
    const isBody = read.items.every((item) => typeof item === "string" || bytesOf(item));
    return isBody ? this.#body(stream, stream, { type: "" }) : convert(listOf(read));
  }

  async #body(owner: object, chunks: object, { type, name }: { type: string; name?: string }): Promise<string> {
    const { items, cut } = await this.#itemsOf(owner, chunks);
    const bytes = Buffer.concat(items.map((item) => bytesOf(item) ?? Buffer.from(String(item))));
    // What was cut is no valid file, and may end in the middle of a character.
    if (cut) return `${outputText(Buffer.from(new TextDecoder().decode(bytes, { stream: true })))}\n${cut}`.trim();
    const file: FilePart = { type: "file", mediaType: type, data: bytes.toString("base64"), name };
    const read = attachmentOrNote(file);
    const isText = !name && read.type === "file" && isTextType(read.mediaType);
    return isText ? Buffer.from(read.data ?? "", "base64").toString() : this.#attach(file, name ?? typeNameOf(owner));
  }

  /** Gives what stands in the attachment's place: its text, a note, or the number under which it follows. */
  #attach(given: Attachment, label = labelOf(given)): string {
    const part = resultAttachment(given, label);
    if (part.type === "text") return part.text;
    return `[Attachment ${this.#attachments.push(part)}: ${label}, ${part.mediaType}]`;
  }
}

/** Goes by the tag, because libraries such as undici and node-fetch have their own copies of the web's classes. */
function isTagged<T extends object>(value: object, ...tags: string[]): value is T {
  return tags.includes(Object(value)[Symbol.toStringTag]);
}

/** A web request, or a request or response of `node:http` or `node:http2`. */
function isHttpMessage(value: object): boolean {
  if (value instanceof Stream) return ["rawHeaders", "getHeader", "sentHeaders"].some((member) => member in value);
  return isTagged(value, "Request");
}

/** Whether a value's data is what iterating it gives, and `jsonForm` would not find it. */
function isSequence(value: object): boolean {
  if (Array.isArray(value) || ArrayBuffer.isView(value) || "toJSON" in value) return false;
  if (value instanceof Map || value instanceof Set || value instanceof String || value instanceof Error) return false;
  if (!(Symbol.asyncIterator in value || Symbol.iterator in value)) return false;
  // Iterating a page of an API's results could fetch every other page, so an object with fields is shown by those.
  return Object.values(value).every((field) => typeof field === "function");
}

function listOf({ items, cut }: Items): unknown[] {
  return cut ? [...items, cut] : items;
}

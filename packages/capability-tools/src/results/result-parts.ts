import { Socket } from "node:net";
import { Stream } from "node:stream";
import { isPromise } from "node:util/types";
import {
  bytesOf,
  type ContentPart,
  type FilePart,
  type ImagePart,
  isRecord,
  isTextType,
  jsonForm,
  outputText,
  partsIn,
  textPart,
  typeNameOf,
  unreadable,
} from "@agent/contracts";
import { attachmentOrNote } from "@agent/infra";
import { type Items, readItems } from "./read-items.ts";
import { resultAttachment } from "./result-attachment.ts";

const lateReadMs = 1_000;

type Attachment = ImagePart | FilePart;
type Convert = (content: unknown) => unknown;

/**
 * A tool's output as the model reads it: its text or its JSON, and then the images and files in it. Promises, streams
 * and iterators in it are read first. The tool has already run, so this never rejects, and it ends as soon as `signal`
 * aborts. A note stands for whatever could not be read.
 */
export async function resultParts(output: unknown, signal: AbortSignal): Promise<ContentPart[]> {
  if (typeof output === "string") return [textPart(output)];
  try {
    return partsIn(output) ?? listedParts(output) ?? (await new ResultReader(signal).read(output));
  } catch {
    // A getter threw while the output was searched for parts. The rest of it can still be shown.
    return [textPart(outputText(output))];
  }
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

/** The image or file that a value is, in Belay's spelling or MCP's, and its other fields if it has any. */
function attachmentIn(value: unknown): { part: Attachment; rest?: object } | undefined {
  if (!isRecord(value) || (value.type !== "image" && value.type !== "file")) return undefined;
  const { type, mimeType, mediaType = mimeType, filename, name = filename, data, url, ...others } = value;
  const bytes = bytesOf(data);
  const content = bytes ? Buffer.from(bytes).toString("base64") : data;
  const source = typeof content === "string" ? { data: content } : typeof url === "string" ? { url } : undefined;
  if (typeof mediaType !== "string" || !source) return undefined;
  const part = { type, mediaType, ...source, ...(typeof name === "string" && { name }) } as Attachment;
  // A record whose `data` is not base64 only looks like a part, and its data must not give way to a note.
  if (source.data !== undefined && !/^(data:|[\w+/=\r\n-]*$)/i.test(source.data)) return undefined;
  return { part, rest: Object.keys(others).length > 0 ? { name, mediaType, url, ...others } : undefined };
}

const labelOf = (part: Attachment): string => ("name" in part && part.name) || part.type;

/** Stands in the JSON for a value that is still being read. */
class Later {
  form: unknown;

  toJSON(): unknown {
    return this.form instanceof Later ? this.form.toJSON() : this.form;
  }
}

class ResultReader {
  readonly #signal: AbortSignal;
  readonly #attachments: ContentPart[] = [];
  readonly #reads: Promise<unknown>[] = [];
  /** A stream can be read only once, but the output may refer to it twice. */
  readonly #items = new Map<object, Promise<Items>>();
  #stop = (): void => {};
  readonly #stopped = new Promise<never>((_, reject) => {
    this.#stop = () => reject(this.#signal.reason);
  });

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    this.#stopped.catch(() => {});
  }

  async read(output: unknown): Promise<ContentPart[]> {
    // If the tool itself finished late, the signal has already aborted, so a timer bounds the reading instead.
    const grace = this.#signal.aborted ? setTimeout(this.#stop, lateReadMs) : undefined;
    this.#signal.addEventListener("abort", this.#stop);
    const form = jsonForm(output, (value, nest) => this.#formOf(value, nest, value === output));
    // A read can add further reads to the list.
    for (const read of this.#reads) await read;
    clearTimeout(grace);
    this.#signal.removeEventListener("abort", this.#stop);

    const whole = form instanceof Later ? form.toJSON() : form;
    const isText = typeof whole === "string" && (form instanceof Later || bytesOf(output) !== undefined);
    return [textPart(isText ? whole : (JSON.stringify(whole) ?? "null")), ...this.#attachments];
  }

  #formOf(value: object, nest: () => Convert, isWhole: boolean): unknown {
    const { part, rest } = attachmentIn(value) ?? {};
    // Inside other data, an address is only mentioned. The vendor is not made to fetch it.
    if (part && (part.data !== undefined || /^data:/i.test(part.url))) {
      const data = this.#attach(part);
      return rest ? nest()({ ...rest, ...(part.url ? { url: data } : { data }) }) : data;
    }
    // Only a real promise is awaited. Awaiting another thenable, such as a query builder, would run it.
    if (isPromise(value)) return this.#later(Promise.race([value, this.#stopped]).then(nest()));
    if (isTagged<Response>(value, "Response")) return this.#later(this.#response(value));
    if (isTagged<Blob>(value, "Blob", "File")) return this.#later(this.#body(value, value.stream(), value));
    // A connection that some client's object refers to is not the tool's data.
    const isConnection = value instanceof Socket && !isWhole;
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
    const items = this.#items.get(owner) ?? readItems(source as AsyncIterable<unknown>, this.#stopped);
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

import { isUtf8 } from "node:buffer";
import { getHeapStatistics } from "node:v8";
import { BelayError, isBelayError, type JsonSize, parseJson, yieldIfDue } from "@agent/contracts";
import { bodyTooLarge, measureJson } from "./json-size.ts";
import { most } from "./limits.ts";
import { Room } from "./room.ts";

/** A body that needs no more memory than this takes no room, so a small request never waits for large ones. */
const smallBytes = 65_536;
/** How long a body that has arrived may wait for room to be parsed in. */
const waitMs = 5_000;
/** About how many runs a process has in memory at once. */
const runsAtOnce = 100;
/** A run can be queued for days behind one that waits for a person, and is not in memory meanwhile. */
const longestHoldMs = 300_000;
const weightPerByte = 4;

/** `arriving` is for bytes that are not parsed yet. `parsed` is for values, which are on the heap. */
type Rooms = { arriving: Room; parsed: Room; heavyBytes: number };

/** Bounds the memory of all the request bodies that a server has at once. */
export class Intake {
  readonly #rooms: Rooms;

  constructor(heapBytes = getHeapStatistics().heap_size_limit) {
    const half = heapBytes / 2;
    this.#rooms = { arriving: new Room(half), parsed: new Room(half), heavyBytes: half / runsAtOnce };
  }

  /** Begins to account for one body. Release it when nothing refers to its value any more. */
  open(scope: string | undefined): Body {
    return new Body(this.#rooms, scope);
  }
}

/** One request's body, or one message of a socket, and the room that it holds. */
export class Body {
  readonly #rooms: Rooms;
  readonly #scope: string | undefined;
  #arriving = 0;
  #parsed = 0;
  #runStopped: Promise<void> | undefined;

  constructor(rooms: Rooms, scope: string | undefined) {
    this.#rooms = rooms;
    this.#scope = scope;
  }

  get holdsRoom(): boolean {
    return this.#parsed > 0;
  }

  /**
   * Takes room for the bytes that have come so far, so a slow client holds only as much as it has sent. It throws and
   * does not wait, since bodies that had each half arrived would wait for each other.
   */
  grow(total: number): void {
    if (total <= Math.max(smallBytes, this.#arriving)) return;
    if (!this.#rooms.arriving.tryTake(this.#scope, total - this.#arriving)) throw noRoom();
    this.#arriving = total;
  }

  /** A request's body as JSON. An empty one counts as `{}`. One that is too large is not read to its end. */
  async read({ headers, body }: Request): Promise<unknown> {
    if (Number(headers.get("content-length")) > most.bodyBytes) throw bodyTooLarge();
    // The chunks are copied as they come, because a list of very small ones would outweigh their bytes.
    let [buffer, size] = [Buffer.alloc(0), 0];
    for await (const chunk of chunksOf(body)) {
      const needed = size + chunk.length;
      if (needed > most.bodyBytes) throw bodyTooLarge();
      if (needed > buffer.length) {
        const capacity = Math.min(most.bodyBytes, Math.max(needed, 2 * buffer.length));
        this.grow(capacity);
        buffer = Buffer.concat([buffer.subarray(0, size)], capacity);
      }
      buffer.set(chunk, size);
      size = needed;
    }
    return size === 0 ? {} : this.parse(buffer.subarray(0, size));
  }

  /** Parses JSON once it is known to be within the limits, and there is room for it. */
  async parse(text: Buffer): Promise<unknown> {
    if (text.length > smallBytes) await yieldIfDue();
    const weight = weightOf(text.length, measureJson(text));
    if (weight > smallBytes) {
      if (!(await this.#rooms.parsed.take(this.#scope, weight, waitMs))) throw noRoom();
      this.#parsed = weight;
      await yieldIfDue();
    }
    const value = jsonIn(text);
    this.#freeArriving();
    if (this.holdsRoom) await yieldIfDue();
    return value;
  }

  /**
   * Accounts for the run that the body has started. A stored run keeps its text and data in memory, but not its
   * attachments. If a process could not hold a full load of such runs, the room is kept until this one stops.
   */
  onStarted(run: { outcome(): Promise<unknown> }, attachedBytes: number): void {
    const kept = this.#parsed - weightPerByte * attachedBytes;
    if (kept > this.#rooms.heavyBytes) this.#runStopped = stopped(run);
    // The request itself still refers to one copy of the attachments.
    this.#freeParsed(Math.min(this.#parsed, (weightPerByte - 1) * attachedBytes));
  }

  release(): void {
    this.#freeArriving();
    if (this.#runStopped) void this.#runStopped.then(() => this.#freeParsed(this.#parsed));
    else this.#freeParsed(this.#parsed);
  }

  #freeParsed(bytes: number): void {
    this.#parsed -= bytes;
    this.#rooms.parsed.free(this.#scope, bytes);
  }

  #freeArriving(): void {
    this.#rooms.arriving.free(this.#scope, this.#arriving);
    this.#arriving = 0;
  }
}

/** Resolves when the run has ended or paused, cannot be followed, or has been waited for long enough. */
async function stopped(run: { outcome(): Promise<unknown> }): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await new Promise((resolve) => {
    timer = setTimeout(resolve, longestHoldMs).unref();
    run.outcome().then(resolve, resolve);
  });
  clearTimeout(timer);
}

function jsonIn(text: Buffer): unknown {
  const value = isUtf8(text) ? parseJson(new TextDecoder().decode(text)) : undefined;
  if (value === undefined)
    throw new BelayError("invalid_json", "This is not JSON in UTF-8. Check its quotes and commas.");
  return value;
}

/** About how much heap a body takes, with the copies that storing it and sending it to a model make. */
function weightOf(bytes: number, { values, containers, names }: JsonSize): number {
  return weightPerByte * bytes + 48 * values + 160 * containers + 300 * names;
}

async function* chunksOf(body: Request["body"]): AsyncGenerator<Uint8Array> {
  try {
    yield* body?.values({ preventCancel: true }) ?? [];
  } catch (cause) {
    if (isBelayError(cause)) throw cause;
    throw new BelayError("invalid_json", "The body was cut off before its end. Send it again.", { cause });
  }
}

function noRoom(): BelayError {
  const message =
    "Too many large requests are in progress. Nothing was started. Try again soon, or send fewer at once.";
  return new BelayError("too_many_bodies", message, { retryAfterMs: 2_000 });
}

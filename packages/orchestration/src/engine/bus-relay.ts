import { type Clock, parseJson, type Relay } from "@agent/contracts";
import { sleep } from "../core/time.ts";
import type { LiveDelta } from "../driver/context.ts";
import type { Bus } from "./bus.ts";

/** Live text as it is relayed. `text` continues its attempt's text of this type, from the position `offset`. */
type Piece = Omit<LiveDelta, "before"> & { session: string; offset: number };

/**
 * What one process sends the others. `moved` lists the sessions that it has appended to. `again` asks for these
 * attempts' text to be sent from the start, because the sender has missed some of it.
 */
type RelayMessage = { pieces: Piece[]; moved: string[]; again: Pick<Piece, "session" | "run" | "type">[] };

/** How long appends and deltas are gathered, so that they go out in one message. */
const gatherMs = 20;

const keyOf = ({ run, type }: Pick<Piece, "run" | "type">): string => `${type} ${run}`;

/** Joins this process's bus to those of the others, so that any of them can stream any run. */
export class BusRelay {
  readonly #relay: Relay;
  readonly #clock: Clock;
  readonly #bus: Bus;
  readonly #isAdvancing: (session: string) => boolean;
  /** What has been received of each attempt, for as long as anyone here watches its session. */
  readonly #received = new WeakMap<object, Map<string, { seq: number; text: string }>>();
  /** By session, the attempts whose next piece must start from their beginning. */
  readonly #wanted = new Map<string, Set<string>>();
  readonly #pieces = new Map<string, Piece>();
  readonly #moved = new Set<string>();
  readonly #again: RelayMessage["again"] = [];
  #sending: Promise<void> | undefined;

  constructor(relay: Relay, clock: Clock, bus: Bus, isAdvancing: (session: string) => boolean) {
    this.#clock = clock;
    this.#relay = relay;
    this.#bus = bus;
    this.#isAdvancing = isAdvancing;
    relay.listen({
      onMessage: (message) => this.#receive(Object(parseJson(message))),
      onGap: () => this.#receive({ moved: bus.sessions() }),
    });
  }

  sendMoved(session: string): void {
    this.#moved.add(session);
    this.#wanted.delete(session);
    this.#sending ??= this.#send();
  }

  sendDelta(session: string, { before, ...delta }: LiveDelta): void {
    const key = `${delta.seq} ${keyOf(delta)} ${session}`;
    const gathered = this.#pieces.get(key);
    if (this.#wanted.get(session)?.delete(keyOf(delta)))
      this.#pieces.set(key, { ...delta, session, offset: 0, text: before + delta.text });
    else if (gathered) gathered.text += delta.text;
    else this.#pieces.set(key, { ...delta, session, offset: before.length });
    this.#sending ??= this.#send();
  }

  /** Resolves once everything gathered so far has been sent. */
  async flush(): Promise<void> {
    await this.#sending;
  }

  async #send(): Promise<void> {
    do {
      await sleep(this.#clock, gatherMs);
      const message: RelayMessage = {
        pieces: [...this.#pieces.values()],
        moved: [...this.#moved],
        again: this.#again.splice(0),
      };
      this.#pieces.clear();
      this.#moved.clear();
      await this.#relay.send(JSON.stringify(message));
    } while (this.#pieces.size + this.#moved.size + this.#again.length > 0);
    this.#sending = undefined;
  }

  /** Each field has a default, since a message from another version of Belay may lack it. */
  #receive({ pieces = [], moved = [], again = [] }: Partial<RelayMessage>): void {
    for (const piece of pieces) this.#receivePiece(piece);
    for (const session of moved) this.#bus.publish(session, { kind: "moved" });
    for (const { session, ...attempt } of again) {
      if (this.#isAdvancing(session)) this.#wanted.set(session, new Set(this.#wanted.get(session)).add(keyOf(attempt)));
    }
  }

  #receivePiece({ session, offset, text: piece, run, type, seq }: Piece): void {
    const audience = this.#bus.audience(session);
    if (!audience) return;
    const attempts = this.#received.get(audience) ?? new Map<string, { seq: number; text: string }>();
    this.#received.set(audience, attempts);
    const known = attempts.get(keyOf({ run, type }));
    if (known && known.seq > seq) return;
    const before = known?.seq === seq ? known.text : "";
    const text = piece.slice(before.length - offset);
    if (offset > before.length) {
      this.#again.push({ session, run, type });
      this.#sending ??= this.#send();
    } else if (text !== "") {
      attempts.set(keyOf({ run, type }), { seq, text: before + text });
      this.#bus.publish(session, { kind: "delta", delta: { run, type, seq, before, text } });
    }
  }
}

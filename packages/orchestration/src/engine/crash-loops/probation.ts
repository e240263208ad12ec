/** A place in the queue for probation, which is held once it is `granted`. */
export type Place = {
  readonly granted: boolean;
  /** Lets in those who can go with any number of others, though this place is still held. */
  tolerateUnsuspected(): void;
  release(): void;
};

type Entrant = { together: number; isTolerant: boolean; grant(): void };

/**
 * Keeps the sessions that are suspected of bringing down their process apart, so that the next crash tells which one
 * does. Each says how many may be at work `together`, itself included. The least suspected go first.
 */
export class Probation {
  readonly #holders = new Set<Entrant>();
  #queue: Entrant[] = [];

  /** `onGranted` may be called before this returns. */
  enter(together: number, onGranted: () => void): Place {
    const entrant: Entrant = {
      together,
      isTolerant: false,
      grant() {
        place.granted = true;
        onGranted();
      },
    };
    const place = {
      granted: false,
      tolerateUnsuspected: (): void => {
        entrant.isTolerant = true;
        this.#admit();
      },
      release: (): void => {
        if (!this.#holders.delete(entrant)) this.#queue = this.#queue.filter((other) => other !== entrant);
        this.#admit();
      },
    };
    this.#queue.splice(this.#queue.findLastIndex((other) => other.together >= together) + 1, 0, entrant);
    this.#admit();
    return place;
  }

  #admit(): void {
    for (let [next] = this.#queue; next && this.#hasRoomFor(next); [next] = this.#queue) {
      this.#queue.shift();
      this.#holders.add(next);
      next.grant();
    }
  }

  #hasRoomFor({ together }: Entrant): boolean {
    const { size } = this.#holders;
    for (const holder of this.#holders)
      if (size >= holder.together && !(holder.isTolerant && together === Infinity)) return false;
    return size < together;
  }
}

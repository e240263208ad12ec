import { sliceWhole } from "@agent/contracts";

/** Keeps the start and the end of a text that may be endless. */
export class HeadAndTail {
  readonly #most: number;
  #head = "";
  #tail = "";
  #length = 0;

  constructor(maxChars: number) {
    this.#most = maxChars;
  }

  add(text: string): void {
    this.#length += text.length;
    if (this.#head.length < this.#most) this.#head += text.slice(0, this.#most - this.#head.length);
    this.#tail += text;
    if (this.#tail.length > 2 * this.#most) this.#tail = this.#tail.slice(-this.#most - 1);
  }

  text(): string {
    if (this.#length <= this.#most) return this.#head;
    const half = Math.floor(this.#most / 2);
    const head = sliceWhole(this.#head, 0, half);
    const tail = sliceWhole(this.#tail, this.#tail.length - half, this.#tail.length);
    return `${head}\n[${this.#length - head.length - tail.length} characters left out]\n${tail}`;
  }
}

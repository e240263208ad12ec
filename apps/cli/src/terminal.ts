import { Writable } from "node:stream";

/** Where the command line writes. Results go to standard output, and everything else to standard error. */
export class Terminal {
  readonly json: boolean;
  readonly #write = process.stdout.write.bind(process.stdout);
  #midLine = false;

  constructor(json: boolean) {
    this.json = json;
    // A tool's console.log must not break the one JSON value.
    if (json) process.stdout.write = process.stderr.write.bind(process.stderr);
  }

  /** Whether a person is there to answer. */
  get canAsk(): boolean {
    return !this.json && process.stdin.isTTY === true && process.stderr.isTTY === true;
  }

  /** The command's result: `value` with --json, and `text` otherwise. */
  result(value: unknown, text: string): void {
    this.endLine();
    if (this.json) this.#write(`${JSON.stringify(value, null, 2)}\n`);
    else if (text !== "") this.#write(`${process.stdout.isTTY ? printable(text) : text}\n`);
  }

  /** Like `result`, but on one line, for a command that keeps running afterwards. */
  line(value: unknown, text: string): void {
    this.#write(`${this.json ? JSON.stringify(value) : printable(text)}\n`);
  }

  /**
   * Reserves standard output for a protocol, and returns it. Anything else that is written there goes to standard
   * error.
   */
  takeOutput(): Writable {
    process.stdout.write = process.stderr.write.bind(process.stderr);
    return new Writable({ write: (chunk, _, done) => void this.#write(chunk, done) });
  }

  /** A piece of the model's text, as it arrives. */
  stream(text: string): void {
    const shown = printable(text);
    if (shown === "") return;
    process.stdout.write(shown);
    this.#midLine = !shown.endsWith("\n");
  }

  progress(text: string): void {
    this.endLine();
    process.stderr.write(`${printable(text)}\n`);
  }

  endLine(): void {
    if (this.#midLine) process.stdout.write("\n");
    this.#midLine = false;
  }

  /** Resolves once everything has left the process, so that it can exit. */
  async flush(): Promise<void> {
    await new Promise((resolve) => this.#write("", resolve));
    await new Promise((resolve) => process.stderr.write("", resolve));
  }
}

/**
 * Replaces control characters, so that text from a model, a tool or a user cannot move the cursor, reorder a line or
 * send commands to the terminal.
 */
export function printable(text: string): string {
  return text.replace(/\r/g, "").replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

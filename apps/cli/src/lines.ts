import { clearLine, createInterface, cursorTo, type Interface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** Reads the lines that the user types. Standard input is not touched until the first line is wanted. */
export class Lines {
  readonly #unread: string[] = [];
  #reader: Interface | undefined;
  #waiting: ((line: string | undefined) => void) | undefined;
  #isClosed = false;

  /** The next line, which may have been typed already. Undefined at the end of input, or on Ctrl-C. */
  async next(prompt: string): Promise<string | undefined> {
    return this.#unread.shift() ?? this.#prompt(prompt);
  }

  /** A line typed after the prompt was shown, so that nothing typed ahead can approve a call unseen. */
  async fresh(prompt: string): Promise<string | undefined> {
    const reader = this.#open();
    await sleep(50);
    if (!this.#isClosed && reader.line !== "") {
      reader.write(null, { ctrl: true, name: "e" });
      reader.write(null, { ctrl: true, name: "u" });
    }
    return this.#prompt(prompt);
  }

  /** Takes the prompt, and what has been typed at it, off the screen while `show` writes. */
  async suspended(show: () => Promise<void>): Promise<void> {
    clearLine(process.stderr, 0);
    cursorTo(process.stderr, 0);
    await show();
    if (this.#waiting) this.#reader?.prompt(true);
  }

  close(): void {
    this.#reader?.close();
  }

  #prompt(prompt: string): Promise<string | undefined> | undefined {
    if (this.#isClosed) return undefined;
    const reader = this.#open();
    reader.setPrompt(prompt);
    reader.prompt();
    return new Promise((resolve) => {
      this.#waiting = resolve;
    });
  }

  #open(): Interface {
    if (this.#reader) return this.#reader;
    const reader = createInterface({
      input: process.stdin,
      output: process.stdin.isTTY ? process.stderr : undefined,
      prompt: "",
    });
    reader.on("line", (line) => this.#give(line) || this.#unread.push(line));
    reader.on("close", () => {
      this.#isClosed = true;
      this.#give(undefined);
    });
    // In a terminal, readline takes Ctrl-C as a key, so the process gets no signal.
    reader.on("SIGINT", () => (this.#give(undefined) ? process.stderr.write("\n") : process.emit("SIGINT", "SIGINT")));
    this.#reader = reader;
    return reader;
  }

  #give(line: string | undefined): boolean {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    waiting?.(line);
    return waiting !== undefined;
  }
}

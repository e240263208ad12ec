import { Socket } from "node:net";

export const goodbyeMs = 2_000;

/** The sockets of some connections. pg ends one by waiting for the server to, which a server that is cut off never does. */
export class Sockets {
  readonly #open = new Set<Socket>();

  /** For pg's option of this name. */
  readonly stream = (): Socket => {
    const socket = new Socket().once("close", () => this.#open.delete(socket));
    this.#open.add(socket);
    return socket;
  };

  /** Waits for their closing, and cuts those that outlast it. */
  async hangUp(closing: Promise<unknown> | undefined): Promise<void> {
    const cut = (): void => {
      for (const socket of this.#open) socket.destroy();
    };
    const timer = setInterval(cut, goodbyeMs);
    try {
      await closing;
    } finally {
      clearInterval(timer);
      setTimeout(cut, goodbyeMs).unref();
    }
  }
}

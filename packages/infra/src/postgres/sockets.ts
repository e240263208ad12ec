import { Socket } from "node:net";

/** How long a connection is given to close in an orderly way. */
export const closeTimeoutMs = 2_000;

/**
 * Keeps track of pg's sockets, so that they can be destroyed. pg closes a connection by waiting for the server, which
 * never answers if the network is down.
 */
export class Sockets {
  readonly #open = new Set<Socket>();

  /** Makes a tracked socket. Pass this as pg's `stream` option. */
  readonly stream = (): Socket => {
    const socket = new Socket().once("close", () => this.#open.delete(socket));
    this.#open.add(socket);
    return socket;
  };

  /** Waits for `closing`, and destroys the sockets that take too long to close. */
  async close(closing: Promise<unknown> | undefined): Promise<void> {
    const cut = (): void => {
      for (const socket of this.#open) socket.destroy();
    };
    const timer = setInterval(cut, closeTimeoutMs);
    try {
      await closing;
    } finally {
      clearInterval(timer);
      setTimeout(cut, closeTimeoutMs).unref();
    }
  }
}

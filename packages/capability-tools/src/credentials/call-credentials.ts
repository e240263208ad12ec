import { BelayError, type CredentialLoan } from "@agent/contracts";

/**
 * The credentials of one attempt at a call. Nobody can see what a tool does, so a missing credential proves that
 * nothing has changed only if the tool asked for it first: before its `execute` had awaited anything.
 */
export class CallCredentials {
  readonly #loan: CredentialLoan | undefined;
  /** The errors of the credentials that were asked for first. */
  readonly #cleanErrors: unknown[] = [];
  #isFirst = false;

  constructor(loan: CredentialLoan | undefined) {
    this.#loan = loan;
  }

  /** Calls a tool's `execute`. What that asks for before it returns or awaits is asked for first. */
  starting<Returned>(execute: () => Returned): Returned {
    this.#isFirst = true;
    try {
      return execute();
    } finally {
      this.#isFirst = false;
    }
  }

  get(name: string, signal: AbortSignal): Promise<string> {
    const fetched = this.#fetch(name, signal, this.#isFirst);
    // A tool may ask for several, and fail on one before it has awaited the others.
    fetched.catch(() => {});
    return fetched;
  }

  /** Whether this error, which the tool has thrown, shows that it stopped before it had done anything. */
  provesNoEffect(error: unknown): boolean {
    return this.#cleanErrors.includes(error);
  }

  end(): void {
    this.#loan?.end();
  }

  async #fetch(name: string, signal: AbortSignal, isFirst: boolean): Promise<string> {
    try {
      if (typeof name !== "string" || name === "")
        throw new BelayError("missing_credential", "A credential was asked for without a name. Give one, then resume.");
      if (!this.#loan) throw new BelayError("missing_credential", `The credential "${name}" cannot be fetched here.`);
      return await this.#loan.get(name, signal);
    } catch (error) {
      if (isFirst) this.#cleanErrors.push(error);
      throw error;
    }
  }
}

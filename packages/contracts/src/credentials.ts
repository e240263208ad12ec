import { isRecord } from "./json.ts";
import type { User } from "./user.ts";

/** Whose credentials are meant: a run's scope and user. */
export type CredentialOwner = { scope?: string; user?: User };

/** What a runtime's `credentials` function is asked for. */
export type CredentialRequest = CredentialOwner & {
  /** The name that a tool, a model or an MCP server asked for. */
  name: string;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
};

/** Gives a credential, or nothing if this scope and user have none of that name. It is called for each use. */
export type CredentialSource = (
  request: CredentialRequest,
) => string | null | undefined | Promise<string | null | undefined>;

/** Stands in for a key or a header's value, which is then fetched for each run's own scope and user. */
export type CredentialRef = {
  /** The name that the runtime's `credentials` function is asked for. */
  credential: string;
  /** Text to put before the value, such as `"Bearer "`. */
  prefix?: string;
};

/** One owner's credentials, for one piece of work. */
export type CredentialLoan = {
  /** Fetches a credential. Rejects with `missing_credential` or `credential_failed`, also once `signal` aborts. */
  get(name: string, signal: AbortSignal): Promise<string>;
  /** Says that the work has ended. Until then, what was fetched is sure to be redacted. */
  end(): void;
};

/** A runtime's access to credentials that differ by scope and user. */
export interface Credentials {
  /** Whether the runtime has a `credentials` function. Without one, every credential is missing. */
  readonly hasSource: boolean;
  /** Begins a piece of work with this owner's credentials. */
  borrow(owner: CredentialOwner): CredentialLoan;
}

export function isCredentialRef(value: unknown): value is CredentialRef {
  return isRecord(value) && typeof value.credential === "string";
}

/** Whether this is the error of a credential that could not be had. */
export function lacksCredential({ code }: { code: string }): boolean {
  return code === "missing_credential" || code === "credential_failed";
}

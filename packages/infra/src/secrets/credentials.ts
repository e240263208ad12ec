import {
  BelayError,
  type CredentialLoan,
  type CredentialOwner,
  type CredentialRef,
  type CredentialSource,
  type Credentials,
  clip,
  isCredentialRef,
  messageOf,
} from "@agent/contracts";
import { withDeadline } from "../deadline.ts";
import type { FetchedSecrets } from "./fetched-secrets.ts";
import { knownSecrets } from "./known-secrets.ts";
import { redactor } from "./redactor.ts";

const fetchTimeoutMs = 10_000;
/** Each must be remembered for redaction, in every form that it can take. */
const longestCredential = 32_000;

/** Credentials from a user's function. Nothing is cached, so a credential that has been rotated is used at once. */
export function credentialsFrom(source: CredentialSource | undefined, secrets: FetchedSecrets): Credentials {
  return {
    hasSource: source !== undefined,
    borrow({ scope, user }) {
      // A copy, because the owner's user is also given to a tool, whose changes must not decide whose credential it gets.
      const owner = { scope, user: user && structuredClone(user) };
      const releases = new Map<string, () => void>();
      let hasEnded = false;
      const end = (): void => {
        hasEnded = true;
        for (const release of releases.values()) release();
        releases.clear();
      };
      return {
        async get(name, signal) {
          const value = await fetchFrom(source, name, owner, signal);
          if (!releases.has(value)) releases.set(value, secrets.hold(scope, value));
          if (hasEnded) end();
          return value;
        },
        end,
      };
    },
  };
}

async function fetchFrom(
  source: CredentialSource | undefined,
  name: string,
  owner: CredentialOwner,
  signal: AbortSignal,
): Promise<string> {
  const whose = [owner.user && `user "${owner.user.id}"`, owner.scope && `scope "${owner.scope}"`].filter(Boolean);
  const subject = `The credential "${name}"${whose.length > 0 ? ` of ${whose.join(" in ")}` : ""}`;
  const missing = (next: string): BelayError =>
    new BelayError("missing_credential", `${subject} is missing. ${next}, then resume.`);
  const failed = (why: string): BelayError =>
    new BelayError(
      "credential_failed",
      `${subject} could not be fetched: the credentials function ${why}. Fix that, then resume.`,
    );
  if (!source) throw missing("Give the runtime a credentials function");
  const fetched = await withDeadline(fetchTimeoutMs, signal, (signal) =>
    source({ name, ...structuredClone(owner), signal }),
  );
  if (fetched.status === "threw") {
    // The error is not kept as a cause, and loses whatever looks like a credential, since a vault's error may quote one.
    const said = redactor("credentials", knownSecrets([])).redact(messageOf(fetched.error));
    throw failed(`threw: ${clip(said, 500).replace(/\.$/, "")}`);
  }
  if (fetched.status !== "returned") throw failed("did not answer in time");
  const value = fetched.value ?? "";
  if (typeof value !== "string") throw failed(`must return a string, and returned a value of type ${typeof value}`);
  if (value.length > longestCredential) throw failed(`returned more than ${longestCredential} characters`);
  if (value.trim() === "") throw missing("Add it");
  return value;
}

/** The fields, with each reference replaced by its credential. These are for HTTP headers, unless `anyText` is set. */
export async function withCredentials(
  fields: Readonly<Record<string, string | CredentialRef>>,
  loan: CredentialLoan,
  { signal, anyText }: { signal: AbortSignal; anyText?: boolean },
): Promise<Record<string, string>> {
  const fetching = new Map<string, Promise<string>>();
  const filled = async ({ credential: name, prefix = "" }: CredentialRef): Promise<string> => {
    const fetched = fetching.get(name) ?? loan.get(name, signal);
    fetching.set(name, fetched);
    const value = (await fetched).trim();
    if (anyText ? !value.includes("\0") : /^[ -~]*$/.test(value)) return prefix + value;
    const message = `The credential "${name}" holds a line break or another character that cannot be sent. Correct it, then resume.`;
    throw new BelayError("credential_failed", message);
  };
  const entries = Object.entries(fields).map(async ([key, value]) => [
    key,
    isCredentialRef(value) ? await filled(value) : value,
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** The runtime's credentials, for something that cannot work without them. `subject` names it in the error. */
export function requiredCredentials(
  credentials: Credentials | undefined,
  subject: string,
  { credential }: CredentialRef,
): Credentials {
  if (credentials?.hasSource) return credentials;
  const message = `${subject} needs the credential "${credential}", but the runtime has no credentials function. Give it one, as the option credentials.`;
  throw new BelayError("invalid_config", message);
}

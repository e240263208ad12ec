import { expect, it, onTestFinished, vi } from "vitest";
import { credentialsFrom, withCredentials } from "./credentials.ts";
import { FetchedSecrets } from "./fetched-secrets.ts";
import { knownSecrets } from "./known-secrets.ts";

const { signal } = new AbortController();
const owner = { scope: "acme", user: { id: "ann" } };
const loanOf = (source, secrets = new FetchedSecrets()) => credentialsFrom(source, secrets).borrow(owner);

it.each([
  [undefined, "missing_credential", "Give the runtime a credentials function"],
  [() => null, "missing_credential", "is missing. Add it, then resume."],
  [async () => " ", "missing_credential", "is missing"],
  [() => "k".repeat(32_001), "credential_failed", "more than 32000 characters"],
  [() => ({ token: "abcdefgh1" }), "credential_failed", "a value of type object"],
  [() => Promise.reject(new Error("no entry for Bearer abcdefgh1")), "credential_failed", "for Bearer [redacted]."],
])("says whose credential it could not get, and why (%#)", async (source, code, words) => {
  const error = await loanOf(source)
    .get("crm", signal)
    .catch((error) => error);
  expect(error).toMatchObject({ code, class: "fatal", message: expect.stringContaining(words) });
  expect(error.message).toContain('"crm" of user "ann" in scope "acme"');
});

it("gives up on a function that hangs, and aborts its signal", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const source = vi.fn(() => new Promise(() => {}));
  const failure = expect(loanOf(source).get("crm", signal)).rejects.toThrow("did not answer in time");
  await vi.advanceTimersByTimeAsync(10_000);
  await failure;
  expect(source.mock.calls[0][0].signal.aborted).toBe(true);
});

it("holds a credential for redaction until the loan ends, and no longer", async () => {
  const fetched = new FetchedSecrets(0);
  const { foundIn } = fetched.besides(knownSecrets([]));
  const loan = loanOf(() => "abcdefgh1", fetched);
  expect(foundIn(await loan.get("crm", signal))).toBe(true);
  loan.end();
  expect(foundIn(await loan.get("crm", signal))).toBe(false);
});

it("fills in headers with one fetch for each name, and refuses a value that would add a header", async () => {
  const source = vi.fn(({ name }) => (name === "crm" ? "abcdefgh1\n" : "a\r\nx-admin: 1"));
  const fields = { a: { credential: "crm", prefix: "Bearer " }, b: { credential: "crm" }, c: "plain" };
  const filled = await withCredentials(fields, loanOf(source), { signal });
  expect([filled, source.mock.calls.length]).toEqual([{ a: "Bearer abcdefgh1", b: "abcdefgh1", c: "plain" }, 1]);
  await expect(withCredentials({ a: { credential: "bad" } }, loanOf(source), { signal })).rejects.toThrow(
    'The credential "bad" holds a line break',
  );
});

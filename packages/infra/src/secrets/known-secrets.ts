import { mapStrings, type Secrets } from "@agent/contracts";

export const redacted = "[redacted]";

/** A value shorter than this is taken for a placeholder such as "none". Replacing it would damage ordinary text. */
export const shortestSecret = 8;
/** Dummy keys that people give to a local server which insists on having one. They are not secrets. */
const placeholder =
  /^(anything|whatever|placeholder|required|optional|(not|none)[- _]?(needed|required|used)|lm-?studio)$/i;

/** Finds and replaces these exact values, and any that are added later, also where JSON or a URL has escaped them. */
export function knownSecrets(values: Iterable<string>): Secrets & { add(values: Iterable<string>): void } {
  const known = new Set<string>();
  let secrets: string[] = [];
  const add = (more: Iterable<string>): void => {
    for (const value of more) for (const form of formsOf(value)) known.add(form);
    // Longest first, so that a secret which contains another is replaced whole.
    if (known.size > secrets.length) secrets = [...known].sort((a, b) => b.length - a.length);
  };
  add(values);

  const scrubText = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, redacted), text);

  return {
    add,
    foundIn: (text) => secrets.some((secret) => text.includes(secret)),
    scrub: (value) => (secrets.length === 0 ? value : mapStrings(value, scrubText)),
    stream(emit) {
      if (secrets.length === 0) return { push: emit, end() {} };
      let held = "";
      return {
        push(piece) {
          const text = held + piece;
          const cut = safeLength(text, secrets);
          held = text.slice(cut);
          if (cut > 0) emit(scrubText(text.slice(0, cut)));
        },
        end() {
          if (held !== "") emit(scrubText(held));
          held = "";
        },
      };
    },
  };
}

/** A secret as it is, and as JSON or a URL would escape it. A placeholder has no forms. */
export function formsOf(value: string): string[] {
  if (value.length < shortestSecret || placeholder.test(value)) return [];
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  // The twice-escaped form is needed because a call's arguments are JSON text inside a JSON event.
  return [value, escaped(value), escaped(escaped(value)), encodeURIComponent(value.toWellFormed())];
}

/** The values of variables whose name says that they are credentials. */
export function secretsInEnv(env: Record<string, string | undefined>): string[] {
  return Object.keys(env)
    .filter((name) => /(API_?KEY|(ACCESS|SECRET|PRIVATE)_KEY|TOKEN|SECRET|PASSWORD|PASSWD)$/i.test(name))
    .map((name) => env[name]?.trim() ?? "")
    .filter(isDistinctive);
}

/** Whether a value is unlike any ordinary word, so that it can be replaced everywhere without damaging other text. */
export function isDistinctive(value: string): boolean {
  return value.length >= 16 || (/\d/.test(value) && /\D/.test(value));
}

/** How many characters of `text` can be emitted without cutting through a secret, whether whole or still arriving. */
function safeLength(text: string, secrets: readonly string[]): number {
  let cut = text.length;
  for (let before = -1; before !== cut; ) {
    before = cut;
    for (const secret of secrets) {
      const first = secret.charAt(0);
      let start = text.indexOf(first, Math.max(0, cut - secret.length + 1));
      while (start !== -1 && start < cut && !secret.startsWith(text.slice(start, start + secret.length))) {
        start = text.indexOf(first, start + 1);
      }
      if (start !== -1 && start < cut) cut = start;
    }
  }
  return cut;
}

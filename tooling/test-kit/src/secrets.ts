import { mapStrings, type Secrets } from "@agent/contracts";

/** Replaces each of `values` with "[redacted]". If there are any, a stream holds all of its text back until it ends. */
export function fakeSecrets(values: readonly string[] = []): Secrets {
  const clean = (text: string): string => values.reduce((rest, value) => rest.replaceAll(value, "[redacted]"), text);
  return {
    foundIn: (text) => values.some((value) => text.includes(value)),
    scrub: (value) => (values.length > 0 ? mapStrings(value, clean) : value),
    stream(emit) {
      if (values.length === 0) return { push: emit, end() {} };
      const held: string[] = [];
      return {
        push: (text) => void held.push(text),
        end: () => void (held.length && emit(clean(held.splice(0).join("")))),
      };
    },
  };
}

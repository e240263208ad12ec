/** A random run id. `crypto.randomUUID` is not used, because it is missing on a page that is served over plain HTTP. */
export function newRunId(): string {
  return `r_${Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => (byte % 36).toString(36)).join("")}`;
}

import { hash } from "node:crypto";
import { canonicalJson } from "@agent/contracts";

/** A run id that follows from what identifies a request, so that repeating the request gives the same run. */
export function runIdFor(identity: readonly unknown[]): string {
  return `r_${hash("sha256", canonicalJson(identity), "hex").slice(0, 24)}`;
}

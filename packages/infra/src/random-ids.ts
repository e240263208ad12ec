import { randomInt, randomUUID } from "node:crypto";
import type { Ids } from "@agent/contracts";

// No 0, 1, l or o: people copy these by eye.
const alphabet = "23456789abcdefghijkmnpqrstuvwxyz";

function random(length: number): string {
  let id = "";
  while (id.length < length) id += alphabet.charAt(randomInt(alphabet.length));
  return id;
}

/** Ids that cannot be guessed. */
export const randomIds: Ids = {
  run: () => `r_${random(14)}`,
  session: () => `s_${random(14)}`,
  interrupt: () => `i_${random(14)}`,
  call: () => random(9),
  trace: () => randomUUID().replaceAll("-", ""),
};

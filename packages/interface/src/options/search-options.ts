import * as z from "zod";
import { type Moment, momentSchema } from "./moment.ts";

/** What a list of runs can be searched by. */
export type SearchOptions = {
  /**
   * Only the runs that have each of these words, whole or as part of a word, in their input or answer. Case and accents
   * do not count, and punctuation is only text. At most 1,000 characters.
   */
  text?: string;
  /** Only the runs that were started at or after this time. */
  since?: Moment;
  /** Only the runs that were started before this time. A date alone includes all of that day. */
  until?: Moment;
};

export const searchFields = {
  text: z.string().max(1_000, "search for at most 1000 characters.").optional(),
  since: momentSchema("start").optional(),
  until: momentSchema("end").optional(),
};

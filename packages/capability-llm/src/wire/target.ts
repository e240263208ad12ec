import type { Quirks } from "../providers/quirks.ts";

/** The model that an adapter speaks to. `label` names it in errors. */
export type Target = {
  provider: string;
  id: string;
  label: string;
  keyVariable?: string;
  stream: boolean;
  cache: boolean;
  quirks: Quirks;
};

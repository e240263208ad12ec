import type { RunAction } from "@agent/contracts";
import type { Run } from "../../core/state.ts";

/** One call in a receipt. The fields beyond `RunAction` are needed to understand later events. */
export type Line = RunAction & {
  run: string;
  /** Absent while the call only holds its place in a reply: it is not yet known to be more than a read. */
  identity?: string[];
  /** How many of its attempts may have taken effect. */
  unsettled: number;
  /** The id of the interrupt that last asked about it. */
  interrupt?: string;
  /** Its run has ended, so nothing will run it unless that is resumed. */
  isStopped?: boolean;
  /** An attempt was judged not to have happened, which its late result would overturn. */
  isRuledOut?: boolean;
};

export type Receipt = readonly Line[];

export type ReceiptRun = Run & { receipt?: Receipt };

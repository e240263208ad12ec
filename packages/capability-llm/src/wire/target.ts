import { type AssistantPart, isRecord } from "@agent/contracts";
import type { Origin } from "../http/classify-failure.ts";
import type { Warn } from "../model-warnings.ts";
import type { Quirks } from "./quirks.ts";

/** The model that a protocol speaks to. */
export type Target = Origin & {
  provider: string;
  id: string;
  stream: boolean;
  cache: boolean;
  quirks: Quirks;
  warn: Warn;
};

/** The part's vendor data, but only if it came from the target model. Other models would refuse it. */
export function ownData({ vendor }: AssistantPart, target: Target): Record<string, unknown> | undefined {
  const isOwn = vendor?.provider === target.provider && vendor.model === target.id;
  return isOwn && isRecord(vendor.data) ? vendor.data : undefined;
}

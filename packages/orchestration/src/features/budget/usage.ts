import type { Usage } from "@agent/contracts";
import type { CoreEvents, NewEvent } from "../../core/events.ts";
import type { CompactionEvents } from "../compaction/compaction.ts";
import type { GuardEvents } from "../guards/guards.ts";
import { plusUsage } from "./budget.ts";

type UsageEvent = NewEvent<CoreEvents & CompactionEvents & GuardEvents>;

/** A run's usage after an event of its own or of a descendant. It is for readers, who fold no state. */
export function usageAfter(usage: Usage, anyEvent: { type: string }): Usage {
  const event = anyEvent as UsageEvent;
  const counting = (calls: number): Usage => ({ ...usage, modelCalls: usage.modelCalls + calls });
  switch (event.type) {
    case "model.started":
    case "summary.started":
      return counting(1);
    case "tool.started":
      return { ...usage, toolCalls: usage.toolCalls + 1 };
    case "model.replied":
    case "guard.charged":
    case "context.compacted":
      return event.usage ? plusUsage(usage, event.usage) : usage;
    // A request that a guard stopped was counted when it started, and never sent.
    case "model.failed":
      return plusUsage(counting(event.unsent ? -1 : 0), event.usage);
    case "guard.held":
      return event.usage ? plusUsage(counting(event.held.hook === "afterModel" ? 0 : -1), event.usage) : usage;
    default:
      return usage;
  }
}

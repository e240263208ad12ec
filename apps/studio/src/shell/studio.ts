import type { AgentInfo, Caller, Permission } from "@agent/contracts";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What every page knows. */
export type Studio = { caller: Caller; agents: AgentInfo[] };

export const StudioContext = createContext<Studio>({ caller: { name: "", can: [] }, agents: [] });

export function useStudio(): Studio {
  return useContext(StudioContext);
}

export function allows({ can }: Caller, permission: Permission): boolean {
  return can.includes(permission) || can.includes("admin");
}

/** A key that may only answer is still given the open interrupts. */
export function mayOpen(caller: Caller, area: string): boolean {
  return allows(caller, "read") || (area === "inbox" && allows(caller, "answer"));
}

export function useCan(permission: Permission): boolean {
  return allows(useStudio().caller, permission);
}

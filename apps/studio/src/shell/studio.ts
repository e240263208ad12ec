import type { AgentInfo, Caller, Permission } from "@agent/contracts";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** The context that every page can read: who the user is, and which agents are served. */
export type Studio = { caller: Caller; agents: AgentInfo[] };

export const StudioContext = createContext<Studio>({ caller: { name: "", can: [] }, agents: [] });

export function useStudio(): Studio {
  return useContext(StudioContext);
}

export function allows({ can }: Caller, permission: Permission): boolean {
  return can.includes(permission) || can.includes("admin");
}

/** Whether the caller may open this area of the Studio. A key that may only answer can still open the inbox. */
export function mayOpen(caller: Caller, area: string): boolean {
  return allows(caller, "read") || (area === "inbox" && allows(caller, "answer"));
}

export function useCan(permission: Permission): boolean {
  return allows(useStudio().caller, permission);
}

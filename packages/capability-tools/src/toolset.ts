import type { ApprovalRule, Secrets, ToolRegistry } from "@agent/contracts";

/** An agent's tools, and what it says about them. */
export type Toolset = {
  tools: Pick<ToolRegistry, "get" | "list">;
  /** By tool name. They override the tools' own rules. */
  approvals?: Readonly<Record<string, ApprovalRule<unknown>>>;
  /** For tools that set none. */
  approvalTimeoutMs?: number;
  allowAfterUntrusted?(tool: string): boolean;
  secrets?: Pick<Secrets, "foundIn">;
};

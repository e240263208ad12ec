import type { ApprovalRule, Credentials, Secrets, ToolRegistry } from "@agent/contracts";

/** An agent's tools, and the agent's own settings for them. */
export type Toolset = {
  tools: Pick<ToolRegistry, "get" | "list">;
  /** Approval rules by tool name. They override the tools' own rules. */
  approvals?: Readonly<Record<string, ApprovalRule<unknown>>>;
  /** How long an approval may wait, for the tools that set no limit of their own. */
  approvalTimeoutMs?: number;
  /** Whether the agent lets this tool run without approval after an untrusted result. */
  allowAfterUntrusted?(tool: string): boolean;
  /** The runtime's credentials, which must not be stored in a call's arguments. */
  secrets?: Secrets;
  /** Where `credential` in a tool's context gets its answers. */
  credentials?: Credentials;
};

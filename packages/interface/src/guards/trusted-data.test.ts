import { expect, it, onTestFinished, vi } from "vitest";
import { warnOfTrustedData } from "./trusted-data.ts";

const denying = (condition) => ({ deny: ["refund"], ...condition });

it("warns once of each rule that depends on data and that a client can reach", () => {
  const warning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warning.mockRestore());
  const byData = denying({ unless: { data: { role: "staff" } } });
  const options = {
    agents: [
      { name: "front", workers: ["inner"], permissions: [denying({ unless: { user: { roles: "staff" } } })] },
      { name: "inner", permissions: [byData] },
      { name: "coded", permissions: [denying({ when: ({ data }) => !data.isStaff })] },
      { name: "careful", permissions: [denying({ when: ({ user }) => !user })] },
      { name: "unserved", permissions: [byData] },
    ],
    permissions: [byData],
    server: { agents: ["front", "coded", "careful"] },
  };
  warnOfTrustedData(options);
  warnOfTrustedData(options);
  expect(warning.mock.calls.map(([text]) => text.split(":")[0])).toEqual([
    "The runtime",
    'Agent "coded"',
    'Agent "inner"',
  ]);
});

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BelayError, messageOf } from "@agent/contracts";
import { decodeText } from "@agent/interface/host";
import type { Invocation } from "../invocation.ts";

const files = {
  "belay.yaml": `agents:
  - name: assistant
    # auto: BELAY_MODEL, else the vendor whose key is in the environment or .env, else a local model.
    model: auto
    instructions: { file: instructions.md }
    tools:
      - ./tools.ts
    middleware:
      # An answer with one of these phrases is checked against what was really done. * stands for any text, and | for "or".
      - claims:
          words:
            refund:
              - refunded
              - refund|refunds * processed|issued|initiated|completed|is complete|was successful|on its way
              - processed|issued|initiated|completed * refund|refunds

profiles:
  test:
    store: memory
  production:
    log: { level: info }
`,
  "instructions.md": "You are a shop's support agent.\n",
  "tools.ts": `import { ToolError, tool, z } from "belay-agent";

const orders = new Map([[7, "is on its way and will arrive on Friday"]]);

export const lookupOrder = tool({
  name: "lookup_order",
  description: "Look up where an order is.",
  input: z.object({ orderId: z.int() }),
  effect: "read", // Leave this out for a tool that changes something.
  execute: ({ orderId }) => {
    const status = orders.get(orderId);
    if (!status) throw new ToolError(\`There is no order \${orderId}.\`);
    return \`Order \${orderId} \${status}.\`;
  },
});

export const refund = tool({
  name: "refund",
  description: "Refund money for an order.",
  input: z.object({ orderId: z.int(), cents: z.int().positive() }),
  needsApproval: true, // The run pauses until a person answers.
  execute: ({ orderId, cents }) => {
    if (!orders.has(orderId)) throw new ToolError(\`There is no order \${orderId}.\`);
    // Call your payment service here.
    return \`\${cents} cents have been refunded for order \${orderId}.\`;
  },
});
`,
};

const ignored = [".belay/", ".env", ".env.*", "node_modules/"];

export async function init(invocation: Invocation, folder = "."): Promise<void> {
  try {
    mkdirSync(folder, { recursive: true });
    const clash = readdirSync(folder).find(
      (name) => Object.hasOwn(files, name) || /^belay\.(config\.|yml$)/.test(name),
    );
    if (clash) {
      throw new BelayError(
        "exists",
        `${join(folder, clash)} exists, so nothing was written. Move it, or name a new folder.`,
      );
    }
    ignore(join(folder, ".gitignore"));
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { flag: "wx" });
  } catch (cause) {
    if (cause instanceof BelayError) throw cause;
    throw new BelayError(
      "init_failed",
      `Cannot write to ${folder} (${messageOf(cause)}). Name a folder that you may write to.`,
    );
  }

  const written = [...Object.keys(files), ".gitignore"].map((name) => join(folder, name));
  const text = `Wrote ${written.join(", ")}.
Put a vendor's key in .env, or for a local model: npm install node-llama-cpp@3.21.1
Then${folder === "." ? "" : `, in ${folder}`}: npx belay run "Where is order 7?"`;
  invocation.terminal.result(written, text);
}

/**
 * Adds Belay's entries to a .gitignore, and keeps its other lines. UTF-16, which PowerShell writes and git cannot read,
 * becomes UTF-8.
 */
function ignore(path: string): void {
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const text = decodeText(bytes) ?? bytes.toString("latin1");
  const lines = text.split("\n").map((line) => line.trim());
  const newline = bytes.includes("\r\n") ? "\r\n" : "\n";
  const added = ignored.filter((entry) => !lines.includes(entry)).map((entry) => entry + newline);
  const kept = bytes.includes(0) ? Buffer.from(text) : bytes;
  const gap = text === "" || text.endsWith("\n") ? "" : newline;
  writeFileSync(path, Buffer.concat([kept, Buffer.from(gap + added.join(""))]));
}

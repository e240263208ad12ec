import { inputSchemaOf, type Schema } from "@agent/capability-tools";
import { BelayError, clip, type Json, jsonSize, messageOf, type Validation } from "@agent/contracts";
import { type Definition, isFlow } from "../options/agent-options.ts";

/** A schema that an agent or a flow declares for what its runs are given. */
export type Declared = {
  /** The name of the agent or flow. */
  owner: string;
  /** The schema as it was written, which several agents may share. */
  source: Schema<unknown>;
  /** Whether it is code, such as a zod schema, which can also judge the absence of a value. */
  hasOwnCode: boolean;
  validate(value: Json | undefined): Promise<Validation>;
};

export type RunSchemas = { data?: Declared; input?: Declared };

/** Throws `invalid_config` for a schema that cannot be used. */
export async function schemasOf(definition: Definition): Promise<RunSchemas> {
  const { name, data } = definition;
  const input = isFlow(definition) ? definition.input : undefined;
  return { data: data && (await declared(name, "data", data)), input: input && (await declared(name, "input", input)) };
}

async function declared(owner: string, option: keyof RunSchemas, source: Schema<unknown>): Promise<Declared> {
  try {
    // Data is stored as its schema gives it back. An input is stored as it came.
    const schema = inputSchemaOf(source, { jsonOnly: option === "data" });
    await schema.load?.();
    const validate = async (value: Json | undefined): Promise<Validation> => {
      const fault = typeof value === "object" && sizeFault(JSON.stringify(value));
      if (fault) return { ok: false, problems: [fault] };
      try {
        return await schema.validate(value as Json);
      } catch (error) {
        return { ok: false, problems: [messageOf(error)] };
      }
    };
    return { owner, source, hasOwnCode: schema.hasOwnCode === true, validate };
  } catch (cause) {
    const message = `The ${option} schema of "${owner}" is not valid: ${messageOf(cause)}.`;
    throw new BelayError("invalid_config", message, { cause });
  }
}

/** A schema reports every value that does not fit, in one step that other runs wait for. */
const most = { depth: 64, values: 50_000, containers: 50_000, names: 50_000 };

/** Why this JSON text is too much to check, if it is. It is measured without being parsed. */
export function sizeFault(text: string): string | undefined {
  const { over } = jsonSize(text, most);
  if (over === "depth") return `it is nested more than ${most.depth} deep`;
  return over && `it has more than ${most.values} values. Give a tool that reads it in pieces`;
}

/** The error for a value that a schema has refused. It names the first few problems. */
export function misfit(subject: string, { owner }: Declared, problems: readonly string[]): BelayError {
  const shown = problems.slice(0, 5).map((problem) => clip(problem, 200).replace(/\.$/, ""));
  const more = problems.length > shown.length ? `; and ${problems.length - shown.length} more` : "";
  return new BelayError(
    "invalid_input",
    `${subject} does not fit the schema of "${owner}": ${shown.join("; ")}${more}.`,
  );
}

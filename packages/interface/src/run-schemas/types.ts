import type { Schema } from "@agent/capability-tools";
import type { Json, RunOptions } from "@agent/contracts";

/** The type that a zod schema gives back, or any JSON for a JSON Schema. `Otherwise` is for no schema at all. */
export type ParsedBy<Given, Otherwise> = Given extends undefined
  ? Otherwise
  : Given extends { readonly "~standard": { readonly types?: { readonly output: infer Output } | undefined } }
    ? Output
    : Given extends { readonly _type: infer Output; readonly jsonSchema: unknown }
      ? unknown extends Output
        ? Json
        : Output
      : Given extends { readonly _output: infer Output }
        ? Output
        : Json;

/** The schema, or undefined if its type says nothing of it, as when options are copied from another agent. */
export type Known<Given> = Schema<unknown> extends Given ? undefined : Given;

/** The type that a schema accepts, in which a field that has a default is optional. */
export type AcceptedBy<Given, Otherwise> =
  Known<Given> extends {
    readonly "~standard": { readonly types?: { readonly input: infer Input } | undefined };
  }
    ? Input
    : ParsedBy<Known<Given>, Otherwise>;

/** A run's options, with `data` of this type. */
export type OptionsWith<Data> = Omit<RunOptions, "data"> & {
  /** What the client says, such as the page that is open. It is stored in the journal, and given to instructions and tools. */
  data?: Data;
};

/** A context whose `data` has the type that the schema gives back. */
export type WithData<Context, Given> =
  Known<Given> extends undefined
    ? Context
    : Omit<Context, "data"> & {
        /** The run's `data`, as its schema gave it back. */
        data: ParsedBy<Given, never>;
      };

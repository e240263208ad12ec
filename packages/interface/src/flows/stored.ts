import type { Json } from "@agent/contracts";

/** The type of a value after it has been stored as JSON and read back. A `Date`, for example, becomes text. */
export type Stored<Value> = Value extends Json
  ? Value
  : Value extends { toJSON(): infer Form }
    ? Form
    : Value extends object
      ? { [Key in keyof Value]: Stored<Value[Key]> }
      : Value;

import type { Json } from "@agent/contracts";

/** A value as JSON gives it back: a `Date`, for one, is text. */
export type Stored<Value> = Value extends Json
  ? Value
  : Value extends { toJSON(): infer Form }
    ? Form
    : Value extends object
      ? { [Key in keyof Value]: Stored<Value[Key]> }
      : Value;

import type { Json } from "@agent/contracts";

/** The type of a value after it has been stored as JSON and read back. A `Date`, for example, becomes text, and a generator its last value. */
export type Stored<Value> = Value extends Json
  ? Value
  : Value extends { toJSON(): infer Form }
    ? Form
    : Value extends
          | Generator<infer Yielded, infer Returned, never>
          | AsyncGenerator<infer Yielded, infer Returned, never>
      ? Stored<undefined extends Returned ? Yielded : Returned>
      : Value extends object
        ? { [Key in keyof Value]: Stored<Value[Key]> }
        : Value;

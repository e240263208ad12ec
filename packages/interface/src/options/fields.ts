import { numeric, withoutUndefined } from "@agent/contracts/options";
import * as z from "zod";

// Schemas that several of the interface's options share. Those that other layers need too are in @agent/contracts/options.

type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** An object with any of these fields. One that is given as undefined is dropped, so that it cannot hide a default. */
export function optionalFields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<Partial<Parsed<Shape>>> {
  return z.strictObject(shape).partial().transform(withoutUndefined) as z.ZodType<Partial<Parsed<Shape>>>;
}

/** The same fields, each made optional, to spread into an object's schema. */
export const allOptional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().shape;

/** Any value but undefined. */
export const required = (message: string): z.ZodType => z.custom((value) => value !== undefined, message);

/** One item, or a list of at least one. */
export const oneOrMore = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => [value].flat(), z.array(item).min(1));

export const nonBlank = z.string().trim().min(1);
export const fraction = numeric(z.number().min(0).max(1, "this must be at most 1."));

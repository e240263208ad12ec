import { type ContentPart, textPart } from "./message.ts";
import { outputText } from "./output-text.ts";

const partsMarker = Symbol.for("belay.parts");

/** Wraps a tool's output that is more than text, such as one with an image. */
export function partsOutput(parts: ContentPart[]): unknown {
  return { [partsMarker]: parts };
}

/** The parts that `partsOutput` wrapped. Undefined for any other output. */
export function partsIn(output: unknown): ContentPart[] | undefined {
  return Object(output)[partsMarker];
}

/** An output as parts, without waiting for anything in it. */
export function outputParts(output: unknown): ContentPart[] {
  return partsIn(output) ?? [textPart(outputText(output))];
}

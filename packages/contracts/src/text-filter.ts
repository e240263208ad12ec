/** Receives a text in pieces. */
export type TextStream = {
  /** Takes the next piece. Its end may be held back until more text shows whether it is safe to emit. */
  push(text: string): void;
  /** Called after the last piece, to emit whatever was held back. */
  end(): void;
};

/** Changes text, whole or as it arrives. However the text is split, `stream` emits what `clean` would return. */
export type TextFilter = { clean(text: string): string; stream(emit: (text: string) => void): TextStream };

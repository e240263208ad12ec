export type TextStream = { push(text: string): void; end(): void };

/** Changes text, whole or as it arrives. However the text is split, `stream` emits what `clean` would return. */
export type TextFilter = { clean(text: string): string; stream(emit: (text: string) => void): TextStream };

/** Text that is already markup. Nothing else gets into a page or an XML file without being escaped. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Piece = Markup | string | number | undefined | false | readonly Piece[];

/** A template whose values stay text, in HTML and XML alike, between tags and in quoted attributes. */
export function markup(literals: TemplateStringsArray, ...values: Piece[]): Markup {
  return new Markup(literals.reduce((text, literal, at) => text + written(values[at - 1]) + literal));
}

function written(piece: Piece): string {
  if (piece instanceof Markup) return piece.text;
  if (Array.isArray(piece)) return piece.map(written).join("");
  if (piece === undefined || piece === false) return "";
  // XML has no way to write these, escaped or not.
  const legal = String(piece)
    .toWellFormed()
    .replace(/(?![\t\n\r])[\p{Cc}\ufffe\uffff]/gu, "\ufffd");
  return legal.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

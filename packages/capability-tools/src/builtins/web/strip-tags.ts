const entities = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " }));

/** The words of some HTML without its layout, in time proportional to its length. */
export function stripTags(html: string): string {
  const words = html
    .replace(/<!--[\s\S]*?(?:-->|$)|<(script|style)\b[\s\S]*?(?:<\/\1>|$)/gi, " ")
    .replace(/<\/?(?:b|i|em|strong)>/gi, "")
    .replace(/<[a-z/!?][^<>]*>/gi, " ");
  return decodeEntities(words).replace(/\s+/g, " ").trim();
}

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(x[\da-f]{1,6}|\d{1,7})|(\w{2,4}));/gi, (whole, number?: string, name?: string) => {
    if (name) return entities.get(name) ?? whole;
    const point = Number(`0${number}`);
    return point > 0 && point <= 0x10ffff ? String.fromCodePoint(point).toWellFormed() : whole;
  });
}

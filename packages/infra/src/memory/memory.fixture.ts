/** Counts of pairs of characters: no meaning, but like texts get like vectors. */
export const pairsEmbedder = {
  id: "pairs",
  embed: async (texts) =>
    texts.map((text) => {
      const vector = Array(997).fill(0);
      const lower = text.toLowerCase();
      for (let at = 1; at < lower.length; at++) vector[(lower.charCodeAt(at - 1) * 31 + lower.charCodeAt(at)) % 997]++;
      return vector;
    }),
};

/** Each text, and a query that must find it. */
export const inOtherWords = [
  ["Αθήνα", "ΑΘΗΝΑ"],
  ["Łódź", "lodz"],
  ["Tromsø", "tromso"],
  ["Hauptstraße", "HAUPTSTRASSE"],
  ["ёлки", "елки"],
  ["مُحَمَّد", "محمد"],
  ["用户养了一只猫", "我的猫叫什么"],
  ["Her brother is Will.", "where does Will live"],
  ["Ann lives in the US.", "US address"],
  ["No e-mail.", "email"],
  ["Order ORD12345", "12345"],
  ["An iPhone15", "iphone 15"],
];

// The price list always lags behind the vendors, and lacks the window of some models that it has. Such a model is given
// the window that recent models of its family have at the least. If that is too large, an overflow corrects it.

type Families = readonly (readonly [RegExp, number])[];

/** Families whose weights are not published, so that a model has the same window whoever serves it. */
const closedFamilies: Families = [
  [/\bclaude-[a-z]+-[5-9]/, 1_000_000],
  [/\bclaude-/, 200_000],
  [/\bgpt-?[5-9]/, 400_000],
  [/\bgpt-?(4o|4\.\d|chat)|\bchatgpt-/, 128_000],
  [/(^|\/)o[1-9]\b/, 200_000],
  [/\bgemini-(?!1\.0|pro$)/, 1_000_000],
  [/\bgrok-[4-9]/, 256_000],
  [/\bqwen([3-9][\d.]*(-coder)?-(max|plus|flash)|-(plus|flash))/, 256_000],
];

/** Families that anyone can serve, with any window. These values hold only at a vendor that hosts them. */
const openFamilies: Families = [
  [/\bdeepseek-(v[4-9]|flash|pro)/, 1_000_000],
  [/\bkimi-k(2\.|[3-9])/, 256_000],
  [/\b(deepseek-|kimi-|gpt-oss|glm-(4\.[5-9]|[5-9])|llama-(3\.[1-3]|[4-9])|qwen[3-9])/, 128_000],
  // OpenRouter's router chooses among large models.
  [/^(openrouter\/)?auto$/, 128_000],
  [/\b(mistral-(large|medium|small-latest)|(mini|magi|dev|code|pix)s?tral)/, 128_000],
];

/** The context window of a model's family, if its id names one that is known. The first match is used. */
export function familyWindow(id: string, { isHosted }: { isHosted: boolean }): number | undefined {
  const families = isHosted ? [...closedFamilies, ...openFamilies] : closedFamilies;
  return families.find(([pattern]) => pattern.test(id.toLowerCase()))?.[1];
}

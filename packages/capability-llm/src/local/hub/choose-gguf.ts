const preferred = ["Q4_K_M", "Q5_K_M", "Q8_0", "Q6_K", "Q4_0", "F16", "BF16"];

/**
 * The GGUF files that hold a whole model. Vision projectors, importance matrices and the parts of a split model are
 * left out.
 */
export function wholeModels(names: readonly string[]): string[] {
  return names.filter((name) => /\.gguf$/i.test(name) && !/mmproj|imatrix|-\d{5}-of-\d{5}\./i.test(name)).sort();
}

/** The file with this quantisation or, when none is asked for, the best trade of size for quality. */
export function chooseGguf(names: readonly string[], quant: string | undefined): string | undefined {
  const models = wholeModels(names);
  const having = (wanted: string): string | undefined =>
    models.find((name) => new RegExp(`(^|[-._])${wanted}\\.gguf$`, "i").test(name));
  return quant === undefined ? (preferred.map(having).find(Boolean) ?? models[0]) : having(quant);
}

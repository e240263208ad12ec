import { unescape as decode } from "node:querystring";

/** A value in a URL or a form, after any name that a query gives it. Brackets count, for the marks of an earlier redaction. */
const encodedValue = /([?&][\w.-]{1,80}=)?([\p{Script=Latin}\d_.~%+()[\]-]+)/gu;
const anEscape = /%[\dA-F]{2}/i;
/** A form writes a space as a plus, but one that leads up to an at sign may be part of the address. */
const formSpace = /\+(?![\w.+-]{0,64}%40)/g;

/**
 * Has `clean` look at each percent-encoded value as it reads once decoded. Only one that it changes is encoded anew.
 * `layers` is for a URL inside a URL.
 */
export function cleanEncoded(text: string, clean: (text: string) => string, layers = 3): string {
  if (layers === 0 || !/[%+]/.test(text)) return text;
  return text.replace(encodedValue, (whole, name = "", value: string) => {
    if (!anEscape.test(value) && !(name && value.includes("+"))) return whole;
    const plain = decode(value.replace(formSpace, " "));
    const cleaned = clean(cleanEncoded(plain, clean, layers - 1));
    return cleaned === plain
      ? whole
      : name + encodeURIComponent(cleaned.toWellFormed()).replace(/%5[BD]/g, decodeURIComponent);
  });
}

import { unescape as decode } from "node:querystring";

/**
 * A value in a URL or a form, with its parameter's name if it has one. It may hold brackets, so that it can include a
 * mark such as [email].
 */
const encodedValue = /([?&][\w.-]{1,80}=)?([\p{Script=Latin}\d_.~%+()[\]-]+)/gu;
const anEscape = /%[\dA-F]{2}/i;
/**
 * A plus that stands for a space, as in a form. A plus shortly before an encoded @ may be part of an email address, and
 * is kept.
 */
const formSpace = /\+(?![\w.+-]{0,64}%40)/g;

/**
 * Decodes each percent-encoded value in the text and applies `clean` to it. A value is encoded again only if `clean`
 * changed it. `layers` is how many levels of URLs inside URLs are decoded.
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

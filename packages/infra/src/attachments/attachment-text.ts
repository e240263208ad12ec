import { BelayError } from "@agent/contracts";
import { decodeDeclaredText } from "../settings/decode-text.ts";
import { extensionOf, typeInName } from "./file-name.ts";

/** What the sender says about a file. */
type Claims = { type?: string; charset?: string; name?: string };

const textTypes = /^text\/|[/+](json|xml|yaml)$/;
const binaryTypes = /^(image|audio|video)\/|pdf|zip/;

/**
 * An attachment's text, or undefined if it is not a text file. Throws `invalid_input` for a file that is meant as text
 * but cannot be read, since a guess at its encoding could garble it.
 *
 * Browsers label text by what the machine has installed, such as CSV as Excel's and TypeScript as video. So a label
 * counts against text only if the name has no extension.
 */
export function textOfAttachment(bytes: Buffer, { type = "", charset, name = "" }: Claims): string | undefined {
  const isLabelledText = textTypes.test(type);
  const named = typeInName(name);
  const isNamedText = textTypes.test(named ?? "");
  const isSaidBinary = extensionOf(name) ? named !== undefined && !isNamedText : binaryTypes.test(type);
  if (isSaidBinary && !isLabelledText) return undefined;

  const text = decodeDeclaredText(bytes, charset);
  if (text === undefined) {
    const looksLikeText = name !== "" && !isBinary(bytes.toString("latin1"));
    if (!isLabelledText && !looksLikeText) return undefined;
    throw unreadable(`it cannot be read as ${charset ?? "UTF-8"} text.`);
  }
  if (!isBinary(text)) return text;
  if (!isLabelledText && !isNamedText) return undefined;
  throw unreadable("it holds NUL or other control characters, which text does not.");
}

function unreadable(cause: string): BelayError {
  return new BelayError(
    "invalid_input",
    `${cause} Save it as UTF-8 text, or name its encoding, as in "text/plain; charset=windows-1252". ` +
      "If it is not text, give its real name and media type.",
  );
}

/** Text has no NUL. It may have some other control characters, such as a log's colours, but they are few. */
function isBinary(content: string): boolean {
  const start = content.slice(0, 8_000);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what it counts.
  const controls = start.match(/[\x01-\x08\x0e-\x19\x1c-\x1f]/g)?.length ?? 0;
  return content.includes("\0") || controls > start.length / 5;
}

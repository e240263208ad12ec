import { type ContentPart, type Message, textPart } from "@agent/contracts";
import type { Input } from "@agent/interface";
import { invalid } from "../errors.ts";

type Said = { role: string; content: string | ContentPart[] };

const quoting = "My app says that you replied:\n";

export const webOnly =
  "An attachment's URL must be a web address or a data: URL. Send the bytes of a blob: or a local file as a data: URL.";

/**
 * Whether a part has a URL that is neither on the web nor holds its bytes. A vendor would open one such as `gs:` with
 * the operator's credentials, so a chat client may not give it.
 */
export function isOffTheWeb(part: ContentPart): boolean {
  return part.type !== "text" && part.url !== undefined && !/^\s*(https?|data):/i.test(part.url);
}

/**
 * A customer's input, in which only the customer speaks. A client that keeps its own history sends the assistant's
 * earlier replies too. A model would trust those as its own words, so they are quoted in a message of the user's.
 */
export function inputFromChat(input: Input): Input {
  if (!Array.isArray(input)) return input;
  const items = input as (ContentPart | Said)[];
  const parts = items.flatMap((item) => ("role" in item ? partsOf(item) : item));
  if (parts.some(isOffTheWeb)) throw invalid(webOnly);
  return items.map((item) =>
    "role" in item && item.role !== "user" ? { role: "user", content: [textPart(quoting), ...partsOf(item)] } : item,
  ) as Input;
}

/** The message as the client sent it, if `inputFromChat` quoted it. It is for showing, and never for a model. */
export function unquoted(message: Message): Message {
  const [first, ...rest] = message.content;
  const isQuoted = message.role === "user" && first?.type === "text" && first.text === quoting;
  return isQuoted ? ({ role: "assistant", content: rest } as Message) : message;
}

function partsOf({ content }: Said): ContentPart[] {
  return typeof content === "string" ? [textPart(content)] : content;
}

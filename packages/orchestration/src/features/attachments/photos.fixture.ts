import { attachmentsIn } from "./references.ts";

/** A photo whose base64 is one letter, many times over. */
export const photo = (letter, length = 2_000) => ({
  type: "image",
  mediaType: "image/png",
  data: letter.repeat(length),
});

export const showing = (...photos) => [{ type: "text", text: "Look." }, ...photos];

/** The letters of the photos in these messages, with "?" for one that lacks its bytes. */
export const lettersIn = (messages) =>
  attachmentsIn(messages)
    .map(({ data }) => data?.[0] ?? "?")
    .join("");

import type { Attachment } from "@agent/contracts";
import { ApiError } from "../api/client.ts";

/** The server takes a body of 10 MB, and base64 adds a third to a file. */
const mostBytes = 7_000_000;

/** Why these files cannot be sent in one message, if they cannot. */
export function problemWith(files: readonly File[]): string | undefined {
  const empty = files.find(({ size }) => size === 0);
  if (empty) return `${empty.name} is empty, so nothing was attached.`;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes <= mostBytes) return undefined;
  const megabytes = Math.ceil(bytes / 100_000) / 10;
  return `A message can hold ${mostBytes / 1e6} MB of files, and this would make ${megabytes} MB, so nothing was attached. Choose smaller files, or send them in several messages.`;
}

/** Reads a file as a part of a message. The server works out its real type from its bytes. */
export function partOf(file: File): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const source = { mediaType: file.type, data: String(reader.result) };
      resolve(
        file.type.startsWith("image/") ? { type: "image", ...source } : { type: "file", name: file.name, ...source },
      );
    };
    reader.onerror = () => reject(new ApiError(400, `${file.name} could not be read. Remove it, and attach it again.`));
    reader.readAsDataURL(file);
  });
}

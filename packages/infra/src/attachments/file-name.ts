import { unknownType } from "./media-type.ts";

const office = "application/vnd.openxmlformats-officedocument";

/**
 * The formats that people commonly attach, with their extensions. A library's full table is not used, because an input
 * is read synchronously, and so the table would have to be loaded whenever Belay starts.
 */
const extensions: Record<string, string[]> = {
  "text/plain": ["txt", "log"],
  "text/markdown": ["md", "markdown"],
  "text/csv": ["csv"],
  "text/tab-separated-values": ["tsv"],
  "text/html": ["html", "htm"],
  "application/json": ["json"],
  "application/xml": ["xml"],
  "application/yaml": ["yaml", "yml"],
  "image/png": ["png"],
  "image/jpeg": ["jpg", "jpeg"],
  "image/gif": ["gif"],
  "image/webp": ["webp"],
  "image/avif": ["avif"],
  "image/heic": ["heic"],
  "image/heif": ["heif"],
  "image/bmp": ["bmp"],
  "image/tiff": ["tif", "tiff"],
  "audio/mpeg": ["mp3"],
  "audio/mp4": ["m4a"],
  "audio/wav": ["wav"],
  "audio/ogg": ["ogg"],
  "audio/flac": ["flac"],
  "video/mp4": ["mp4"],
  "video/quicktime": ["mov"],
  "video/webm": ["webm"],
  "application/pdf": ["pdf"],
  "application/msword": ["doc"],
  "application/vnd.ms-excel": ["xls"],
  [`${office}.wordprocessingml.document`]: ["docx"],
  [`${office}.spreadsheetml.sheet`]: ["xlsx"],
  [`${office}.presentationml.presentation`]: ["pptx"],
  "application/zip": ["zip"],
  [unknownType]: ["bin", "exe"],
};

/** The type that a file's extension stands for, if it is a common one. */
export function typeInName(name: string): string | undefined {
  const extension = extensionOf(name);
  return Object.keys(extensions).find((type) => extensions[type]?.includes(extension));
}

/** A name's extension, in lower case and without its dot. It is empty if there is none. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}

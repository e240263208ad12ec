import { isToolError, messageOf, ToolError } from "@agent/contracts";
import type { RootedPath } from "./root.ts";

const forbidden = "is closed to this by its permissions. Use another file, or tell the user.";
const underFile = "has a file where a folder is needed. Check the path with list_files.";

const reasons: Record<string, string> = {
  ENOENT: "does not exist. Find the right path with list_files.",
  EISDIR: "is a folder. Name a file; list_files shows them.",
  ENOTDIR: underFile,
  EEXIST: underFile,
  EACCES: forbidden,
  EPERM: forbidden,
  EROFS: forbidden,
  ENAMETOOLONG: "is too long a name. Use a shorter one.",
  ENOSPC: "cannot be written because the disk is full. Tell the user.",
};

/**
 * Words a file system error for the model. The system's own message is left out, because it shows where the root is.
 */
export function fileError({ shown }: RootedPath, cause: unknown): ToolError {
  if (isToolError(cause)) return cause;
  const { code = messageOf(cause) } = cause as NodeJS.ErrnoException;
  return new ToolError(`"${shown}" ${reasons[code] ?? `cannot be used (${code}). Try another file.`}`, { cause });
}

export function notAFile(place: RootedPath, found: { isDirectory(): boolean }): ToolError {
  if (found.isDirectory()) return fileError(place, { code: "EISDIR" });
  return new ToolError(`"${place.shown}" is a pipe, socket or device. Name a regular file.`);
}

import { lstat, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { BelayError, messageOf, ToolError } from "@agent/contracts";

const maxPathChars = 4_096;

/**
 * A path inside the root. `real` is absolute and has no symbolic link in it. `shown` is the form that the model sees:
 * relative to the root, with forward slashes.
 */
export type RootedPath = { real: string; shown: string };

/** The folder that the file tools are confined to. */
export class Root {
  readonly #given: string;
  #real: string | undefined;

  constructor(given: string) {
    this.#given = given;
  }

  async load(baseDir: string): Promise<string> {
    const path = resolve(baseDir, this.#given);
    const refuse = (why: string, cause?: unknown): BelayError =>
      new BelayError("invalid_config", `builtins.files: the root ${path} ${why}`, { cause });
    const real = await realpath(path).catch((cause: NodeJS.ErrnoException) => {
      if (cause.code === "ENOENT") throw refuse("does not exist. Create it, or correct root.", cause);
      throw refuse(`cannot be opened (${messageOf(cause)}). Check it and its permissions.`, cause);
    });
    if (!(await stat(real)).isDirectory()) throw refuse("is not a folder. Name a folder.");
    // A second runtime must not move the root from under the first.
    if (this.#real !== undefined && this.#real !== real) {
      throw refuse(`is not ${this.#real}, where these tools are in use. Call builtins.files once for each runtime.`);
    }
    this.#real = real;
    return real;
  }

  /** Where a path leads, whether or not anything is there yet. Throws a `ToolError` unless that is inside the root. */
  async locate(path: string): Promise<RootedPath> {
    if (path.includes("\0") || path.length > maxPathChars) {
      throw new ToolError("The path is too long, or has a null character. Find the right one with list_files.");
    }
    const root = this.#real ?? (await this.load(process.cwd()));
    const wanted = resolve(root, path);
    const { existing, real } = await deepestExisting(wanted);
    const missing = relative(existing, wanted);
    const [firstMissing = ""] = missing.split(sep);
    const fromRoot = relative(root, real);
    // Every way of leaving the root gets the same error, so that the model learns nothing about what exists outside.
    if (fromRoot.split(sep)[0] === ".." || isAbsolute(fromRoot) || (await isLink(join(real, firstMissing)))) {
      throw new ToolError(
        `"${path}" is outside the root folder, or goes through a symbolic link that does not lead into it. Give a path inside the root, as list_files shows them.`,
      );
    }
    return { real: join(real, missing), shown: join(fromRoot, missing).split(sep).join("/") };
  }
}

async function deepestExisting(path: string): Promise<{ existing: string; real: string }> {
  for (let existing = path; ; existing = dirname(existing)) {
    const real = await realpath(existing).catch(() => undefined);
    if (real !== undefined || existing === dirname(existing)) return { existing, real: real ?? existing };
  }
}

async function isLink(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined))?.isSymbolicLink() ?? false;
}

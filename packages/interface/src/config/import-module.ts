import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { BelayError, isBelayError, messageOf, unloadedPackage } from "@agent/contracts";
import { readTextFile } from "@agent/infra";

type Module = Record<string, unknown>;

/** Loads a user's JavaScript or TypeScript. `what` names the file in errors. */
export async function importModule(path: string, what: string): Promise<Module> {
  const source = readTextFile(path, what);
  const isUtf16 = readFileSync(path).includes(0);
  try {
    if (path.endsWith(".mjs") && !isUtf16)
      return await import(/* webpackIgnore: true */ /* @vite-ignore */ pathToFileURL(path).href).catch(viaJiti(path));
    const jiti = await loader(path);
    if (!isUtf16) return await jiti.import<Module>(path);
    return (await jiti.evalModule(source, { filename: path, async: true, forceTranspile: true })) as Module;
  } catch (cause) {
    if (isBelayError(cause)) throw new BelayError(cause.code, `${path}: ${cause.message}`, { cause });
    throw new BelayError("invalid_config", `The ${what} ${path} could not be loaded: ${explain(cause)}`, { cause });
  }
}

async function loader(path: string): Promise<import("jiti").Jiti> {
  const { createJiti } = await import("jiti").catch((cause) => Promise.reject(unloadedPackage("jiti", cause)));
  return createJiti(path);
}

/** Node's own loader is much quicker, but before version 22 it cannot follow an import of a TypeScript file. */
function viaJiti(path: string): (error: NodeJS.ErrnoException) => Promise<Module> {
  return async (error) => {
    if (error?.code !== "ERR_UNKNOWN_FILE_EXTENSION") throw error;
    return (await loader(path)).import<Module>(path);
  };
}

function explain(error: unknown): string {
  const message = messageOf(error).split("\nRequire stack")[0]?.replace(/\s+/g, " ").trim().replace(/\.$/, "");
  if (/Cannot find (module|package) 'belay-agent'/.test(message ?? "")) {
    return "belay-agent is not installed in its project. Install it there, from a checkout, a tarball or a git URL.";
  }
  if (message?.includes("dist/babel.cjs"))
    return "jiti does not work inside a bundle. Mark jiti or belay-agent as external.";
  return `${message}. Fix that, then try again.`;
}

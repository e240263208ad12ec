import { createRequire } from "node:module";
import { unloadedPackage } from "@agent/contracts";

/**
 * The path of an installed package's entry file, for code that an application's bundler cannot follow, such as a worker
 * thread's. Throws a `BelayError` if there is no such package.
 */
export function installedPath(name: string): string {
  try {
    return createRequire(import.meta.url).resolve(name);
  } catch (cause) {
    throw unloadedPackage(name, cause);
  }
}

/**
 * Imports an optional peer dependency. Its name is a variable, so that an application's bundler leaves the import alone:
 * it would otherwise fail where the package is missing, and try to bundle its binaries where it is not.
 */
export function importPeer<Module>(name: string): Promise<Module> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

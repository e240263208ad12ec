import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, sep } from "node:path";

/**
 * What a sandboxed command can reach. `root` is an absolute path with no symbolic link in it, and `mounts` are
 * absolute.
 */
export type Confinement = { root: string; readOnly?: boolean; mounts?: readonly string[] };

const scratchBytes = { "/tmp": 256 * 2 ** 20, "/dev/shm": 64 * 2 ** 20 };
const systemFolders = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
// Only these entries of /etc are mounted, because others hold credentials.
const systemSettings = ["alternatives", "group", "hosts", "ld.so.cache", "localtime", "nsswitch.conf", "passwd"];

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

/**
 * The first bwrap on PATH that a sandboxed command cannot have planted. npm adds a project's own folders to PATH, so
 * those are skipped.
 */
export function findBubblewrap(root: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders
    .map((folder) => join(folder, "bwrap"))
    .find((file) => {
      try {
        accessSync(file, constants.X_OK);
        const paths = [file, realpathSync(dirname(file)), realpathSync(file)];
        return !paths.some((path) => isWithin(root, path) || path.split(sep).includes("node_modules"));
      } catch {
        return false;
      }
    });
}

/** The arguments that make bwrap confine a command. */
export function bubblewrapOptions(
  { root, readOnly, mounts = [] }: Confinement,
  env: Readonly<Record<string, string>>,
): string[] {
  const readable = (path: string): string[] => ["--ro-bind-try", path, path];
  // A folder hides what was mounted below it earlier, so the outer ones go first.
  const given = [...mounts, root].sort((a, b) => a.length - b.length);
  return [
    // User namespaces are disabled, because a command could regain capabilities by creating one.
    ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
    ["--new-session", "--die-with-parent", "--hostname", "localhost", "--clearenv"],
    ...Object.entries(env).map(([name, value]) => ["--setenv", name, value]),
    ["--proc", "/proc", "--dev", "/dev"],
    ...Object.entries(scratchBytes).map(([path, bytes]) => ["--size", String(bytes), "--tmpfs", path]),
    ...systemFolders.map((path) => linkAt(path) ?? readable(path)),
    ...systemSettings.map((name) => readable(`/etc/${name}`)),
    ...nodeInstall().map((path) => linkAt(path) ?? readable(path)),
    ...given.map((path) => [path === root && !readOnly ? "--bind" : "--ro-bind", path, path]),
    // If they were writable, / and /dev would be memory without a limit, and through /proc the root user could change
    // the kernel's settings without any capability.
    ...["/", "/dev", "/proc"].map((path) => ["--remount-ro", path]),
    ["--chdir", root],
  ].flat();
}

function linkAt(path: string): string[] | undefined {
  const isLink = existsSync(path) && lstatSync(path).isSymbolicLink();
  return isLink ? ["--symlink", readlinkSync(path), path] : undefined;
}

/**
 * The paths that a command needs to run Node. The whole install prefix is not mounted, because it may be a home folder.
 */
function nodeInstall(): string[] {
  const node = process.execPath;
  if (systemFolders.some((folder) => isWithin(folder, node))) return [];
  const bin = dirname(node);
  return basename(bin) === "bin" ? [node, join(bin, "npm"), join(bin, "npx"), join(bin, "../lib")] : [node];
}

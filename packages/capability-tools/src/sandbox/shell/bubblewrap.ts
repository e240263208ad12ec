import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, sep } from "node:path";

/** `root` is a real, absolute path, and `mounts` are absolute. */
export type Confinement = { root: string; readOnly?: boolean; mounts?: readonly string[] };

const scratchBytes = { "/tmp": 256 * 2 ** 20, "/dev/shm": 64 * 2 ** 20 };
const systemFolders = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
// Not all of /etc, which holds credentials.
const systemSettings = ["alternatives", "group", "hosts", "ld.so.cache", "localtime", "nsswitch.conf", "passwd"];

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

/** The first on PATH that a command cannot have put there: npm adds a project's own folders to PATH. */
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

export function bubblewrapOptions(
  { root, readOnly, mounts = [] }: Confinement,
  env: Readonly<Record<string, string>>,
): string[] {
  const readable = (path: string): string[] => ["--ro-bind-try", path, path];
  // A folder hides what was mounted below it earlier, so the outer ones go first.
  const given = [...mounts, root].sort((a, b) => a.length - b.length);
  return [
    // In a user namespace of its own making, a command would have capabilities again.
    ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
    ["--new-session", "--die-with-parent", "--hostname", "localhost", "--clearenv"],
    ...Object.entries(env).map(([name, value]) => ["--setenv", name, value]),
    ["--proc", "/proc", "--dev", "/dev"],
    ...Object.entries(scratchBytes).map(([path, bytes]) => ["--size", String(bytes), "--tmpfs", path]),
    ...systemFolders.map((path) => linkAt(path) ?? readable(path)),
    ...systemSettings.map((name) => readable(`/etc/${name}`)),
    ...nodeInstall().map((path) => linkAt(path) ?? readable(path)),
    ...given.map((path) => [path === root && !readOnly ? "--bind" : "--ro-bind", path, path]),
    // The first two are memory without a bound. Through /proc, root could change the kernel's settings without any capability.
    ...["/", "/dev", "/proc"].map((path) => ["--remount-ro", path]),
    ["--chdir", root],
  ].flat();
}

function linkAt(path: string): string[] | undefined {
  const isLink = existsSync(path) && lstatSync(path).isSymbolicLink();
  return isLink ? ["--symlink", readlinkSync(path), path] : undefined;
}

/** Only Node's own parts of its prefix, which may be a home folder. */
function nodeInstall(): string[] {
  const node = process.execPath;
  if (systemFolders.some((folder) => isWithin(folder, node))) return [];
  const bin = dirname(node);
  return basename(bin) === "bin" ? [node, join(bin, "npm"), join(bin, "npx"), join(bin, "../lib")] : [node];
}

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BelayError } from "@agent/contracts";

const mediaTypes: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

const policy = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** `name` is `index.html`, or a file in `assets/`. */
export async function studioFile(name: string): Promise<Response> {
  const type = /^(index\.html|assets\/[\w-]+\.\w+)$/.test(name) ? mediaTypes[extname(name)] : undefined;
  // An application's CommonJS bundle has no `import.meta.url`, and no Studio either.
  const folder = type && import.meta.url && studioFolder(dirname(fileURLToPath(import.meta.url)));
  const bytes = folder && (await readFile(join(folder, name)).catch(() => undefined));
  if (!type || !bytes)
    throw new BelayError(
      "not_found",
      "The Studio has no such file, or has not been built. A bundled program has it only if belay-agent is external.",
    );
  return new Response(bytes, {
    headers: { "content-type": type, "content-security-policy": policy, "cache-control": "no-cache" },
  });
}

/**
 * Searches upwards for the Studio's built files, since this module's depth in the package depends on whether it is
 * bundled.
 */
function studioFolder(from: string): string | undefined {
  const folder = join(from, "dist/studio");
  return existsSync(folder) ? folder : dirname(from) === from ? undefined : studioFolder(dirname(from));
}

import { extname } from "node:path";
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
  const { files } = await import("./studio.embedded.ts");
  const type = mediaTypes[extname(name)];
  if (!type || !Object.hasOwn(files, name)) throw new BelayError("not_found", "The Studio has no such file.");
  return new Response(files[name], {
    headers: { "content-type": type, "content-security-policy": policy, "cache-control": "no-cache" },
  });
}

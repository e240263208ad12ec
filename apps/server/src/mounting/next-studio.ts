/**
 * Serves the Studio under Next.js at `<basePath>/index.html`. Its usual address ends in a slash, which Next.js removes
 * by a redirect, so redirecting to that address would never end.
 */
export function withStudioInNext(basePath: string, fetch: (request: Request) => Promise<Response>): typeof fetch {
  return async (request) => {
    if (!basePath || !("nextUrl" in request) || request.method !== "GET") return fetch(request);
    const { pathname } = new URL(request.url);
    if (pathname === `${basePath}/index.html`)
      return fetch(new Request(new URL(".", request.url), { headers: request.headers }));
    if (pathname !== basePath) return fetch(request);
    return new Response(null, { status: 302, headers: { location: `./${basePath.split("/").at(-1)}/index.html` } });
  };
}

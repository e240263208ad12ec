import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { isBelayError, isRecord, longestTimerMs, messageOf } from "@agent/contracts";
import type { Env } from "../../env.ts";
import { connectorFor } from "../../http/connect.ts";
import { proxyFor } from "../../http/proxy.ts";
import { refused, unavailable } from "../unavailable.ts";

export type Hub = { endpoint: string; token?: string; idleTimeoutMs: number; env: Env };
/** `gitId` changes with the content, also where `sha256` is missing or masked. */
export type HubFile = { path: string; size: number; sha256?: string; gitId?: string };

/** Bytes of a file, and where in it they belong. */
type Piece = { at: number; bytes: Uint8Array };

type TreeEntry = { type: "file"; path: string; size: number; oid?: string; lfs?: { oid?: string } };

const mostRedirects = 10;

export function hubFrom(env: Env, idleTimeoutMs = 120_000): Hub {
  const endpoint = (env.HF_ENDPOINT?.trim() || "https://huggingface.co").replace(/\/+$/, "");
  const token = env.HF_TOKEN?.trim() || undefined;
  // Checked here because later errors quote the address, and would quote a secret in it.
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw unavailable("HF_ENDPOINT must be an http(s) address with no user name or password. Correct or unset it.");
  }
  if (token && /[^!-~]/.test(token)) throw unavailable("HF_TOKEN holds a character that no token has. Set it again.");
  return { endpoint, token, idleTimeoutMs, env };
}

/** The files at the top of a repository's main branch, or in one of its folders. */
export async function listFiles(hub: Hub, repo: string, signal: AbortSignal, folder?: string): Promise<HubFile[]> {
  const chunks: Uint8Array[] = [];
  for await (const { bytes } of get(hub, repo, `api/models/${repo}/tree/main${folder ? `/${folder}` : ""}`, 0, signal))
    chunks.push(bytes);
  try {
    const entries: unknown[] = JSON.parse(Buffer.concat(chunks).toString());
    return entries
      .filter((entry) => isFile(entry, folder))
      .map(({ path, size, oid, lfs }) => ({ path, size, sha256: lfs?.oid, gitId: oid }));
  } catch (error) {
    throw unavailable(`${hub.endpoint} did not answer as a model hub does. Check HF_ENDPOINT and the network.`, error);
  }
}

/** A file's bytes from `start` on. A server that cannot skip sends them all. */
export function fileBytes(
  hub: Hub,
  repo: string,
  file: HubFile,
  start: number,
  signal: AbortSignal,
): AsyncGenerator<Piece> {
  return get(
    hub,
    repo,
    `${repo}/resolve/main/${file.path.split("/").map(encodeURIComponent).join("/")}`,
    start,
    signal,
  );
}

async function* get(hub: Hub, repo: string, path: string, start: number, signal: AbortSignal): AsyncGenerator<Piece> {
  const stop = new AbortController();
  const idle = setTimeout(() => stop.abort(), Math.min(hub.idleTimeoutMs, longestTimerMs));
  try {
    const response = await follow(
      hub,
      new URL(`${hub.endpoint}/${path}`),
      start,
      AbortSignal.any([signal, stop.signal]),
    );
    const status = response.statusCode ?? 0;
    if ([401, 403, 404].includes(status)) throw refused(repo, status);
    if (status >= 300) throw unavailable(`The model hub answered ${status} for ${repo}. Try again later.`);
    let at = status === 206 ? start : 0;
    for await (const bytes of response) {
      idle.refresh();
      yield { at, bytes };
      at += bytes.length;
    }
  } catch (error) {
    signal.throwIfAborted();
    if (isBelayError(error)) throw error;
    const why = stop.signal.aborted ? `silent for ${hub.idleTimeoutMs / 1000} s` : messageOf(error);
    throw unavailable(`Cannot reach ${hub.endpoint} for ${repo} (${why}). Check the network and try again.`, error);
  } finally {
    clearTimeout(idle);
    stop.abort();
  }
}

/** Follows redirects. The token goes to the hub alone, not to the hosts that it keeps files on. */
async function follow(hub: Hub, first: URL, start: number, signal: AbortSignal): Promise<IncomingMessage> {
  for (let url = first, redirects = 0; ; redirects++) {
    const connect = await connectorFor(url, proxyFor(url, hub.env));
    const headers = {
      ...(hub.token && url.origin === first.origin && { authorization: `Bearer ${hub.token}` }),
      ...(start > 0 && { range: `bytes=${start}-` }),
    };
    // Once there is a response, a failure is reported through it.
    const request = connect(url, { headers, signal }).on("error", () => {});
    const [response] = (await once(request.end(), "response")) as [IncomingMessage];
    const { location } = response.headers;
    if (!location || (response.statusCode ?? 0) < 300 || redirects === mostRedirects) return response;
    response.resume();
    url = new URL(location, url);
  }
}

/** A listed name becomes a file name here, so one with any other folder in it is left out. */
function isFile(entry: unknown, folder?: string): entry is TreeEntry {
  if (!isRecord(entry) || entry.type !== "file" || typeof entry.size !== "number") return false;
  return typeof entry.path === "string" && !/[/\\]/.test(folder ? entry.path.replace(`${folder}/`, "") : entry.path);
}

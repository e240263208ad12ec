// A small client for the Hugging Face Hub. @huggingface/hub and node-llama-cpp's downloader are not used, because on
// Node 20 neither goes through a proxy or checks a file's checksum, and the first cannot resume a download either.
import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { isBelayError, isRecord, longestTimerMs, messageOf } from "@agent/contracts";
import type { Env } from "../../env.ts";
import { connectorFor } from "../../http/connect.ts";
import { proxyFor } from "../../http/proxy.ts";
import { refused, unavailable } from "../unavailable.ts";

export type Hub = { endpoint: string; token?: string; idleTimeoutMs: number; env: Env };

/** One repository on a hub. `signal` aborts every request to it. */
export type Remote = { hub: Hub; repo: string; signal: AbortSignal };

/** A file in a repository. `gitId` identifies its content even when the hub omits or masks `sha256`. */
export type HubFile = { path: string; size: number; sha256?: string; gitId?: string };

/** Bytes of a file, and where in it they belong. */
type Piece = { at: number; bytes: Uint8Array };

type TreeEntry = { type: "file"; path: string; size: number; oid?: string; lfs?: { oid?: string } };

const maxRedirects = 10;

export function hubFrom(env: Env, idleTimeoutMs = 120_000): Hub {
  const endpoint = (env.HF_ENDPOINT?.trim() || "https://huggingface.co").replace(/\/+$/, "");
  const token = env.HF_TOKEN?.trim() || undefined;
  // The address is checked first because later errors quote it, and would reveal a password in it.
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw unavailable("HF_ENDPOINT must be an http(s) address with no user name or password. Correct or unset it.");
  }
  if (token && /[^!-~]/.test(token)) throw unavailable("HF_TOKEN holds a character that no token has. Set it again.");
  return { endpoint, token, idleTimeoutMs, env };
}

/** The files at the top of a repository's main branch, or in one of its folders. */
export async function listFiles(remote: Remote, folder?: string): Promise<HubFile[]> {
  const { hub, repo } = remote;
  const tree = `api/models/${repo}/tree/main${folder ? `/${folder}` : ""}`;
  const chunks: Uint8Array[] = [];
  for await (const { bytes } of get(remote, tree, 0)) chunks.push(bytes);
  try {
    const entries: unknown[] = JSON.parse(Buffer.concat(chunks).toString());
    return entries
      .filter((entry) => isFile(entry, folder))
      .map(({ path, size, oid, lfs }) => ({ path, size, sha256: lfs?.oid, gitId: oid }));
  } catch (error) {
    throw unavailable(`${hub.endpoint} did not answer as a model hub does. Check HF_ENDPOINT and the network.`, error);
  }
}

/**
 * A file's bytes from `start` on. A server that ignores ranges sends the whole file, so each piece says where it
 * belongs.
 */
export function fileBytes(remote: Remote, file: HubFile, start: number): AsyncGenerator<Piece> {
  const path = file.path.split("/").map(encodeURIComponent).join("/");
  return get(remote, `${remote.repo}/resolve/main/${path}`, start);
}

async function* get({ hub, repo, signal }: Remote, path: string, start: number): AsyncGenerator<Piece> {
  const stop = new AbortController();
  const idle = setTimeout(() => stop.abort(), Math.min(hub.idleTimeoutMs, longestTimerMs));
  try {
    const url = new URL(`${hub.endpoint}/${path}`);
    const response = await follow(hub, url, start, AbortSignal.any([signal, stop.signal]));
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

/** Follows redirects. The token is sent only to the hub itself, never to the hosts that store its files. */
async function follow(hub: Hub, first: URL, start: number, signal: AbortSignal): Promise<IncomingMessage> {
  for (let url = first, redirects = 0; ; redirects++) {
    const connect = await connectorFor(url, proxyFor(url, hub.env));
    const headers = {
      ...(hub.token && url.origin === first.origin && { authorization: `Bearer ${hub.token}` }),
      ...(start > 0 && { range: `bytes=${start}-` }),
    };
    // After the response has begun, its stream reports any failure. This listener only keeps the request's own error
    // event from being unhandled.
    const request = connect(url, { headers, signal }).on("error", () => {});
    const [response] = (await once(request.end(), "response")) as [IncomingMessage];
    const { location } = response.headers;
    if (!location || (response.statusCode ?? 0) < 300 || redirects === maxRedirects) return response;
    response.resume();
    url = new URL(location, url);
  }
}

/**
 * Whether a listed entry is a file directly in `folder`. Its path becomes a path on this disk, so one that names any
 * other folder is left out.
 */
function isFile(entry: unknown, folder?: string): entry is TreeEntry {
  if (!isRecord(entry) || entry.type !== "file" || typeof entry.size !== "number") return false;
  return typeof entry.path === "string" && !/[/\\]/.test(folder ? entry.path.replace(`${folder}/`, "") : entry.path);
}

import { readChanges } from "./read-changes.ts";

type Message = { id: string; role: string; metadata?: unknown; parts: { type: string }[] };

/** What is used of the AI SDK's `Chat`, which is alike in versions 5, 6 and 7. */
type Chat = {
  readonly id: string;
  readonly status: string;
  readonly lastMessage: Message | undefined;
  messages: Message[];
  /** Streams the reply that is being written, from its start. */
  resumeStream(): Promise<void>;
  /** Takes the chat from the status `error` back to `ready`. */
  clearError(): void;
};

type History = { messages: Message[]; streaming?: string; nextCursor?: string };

/** Where `followChat` finds Belay, and how it says who is asking. */
export type FollowChatOptions = {
  /** The address at which Belay is served, as in `/agents` or `https://example.com`. */
  server: string;
  /** The agent's name. */
  agent: string;
  /** Headers for each request, or a function that gives them. Cookies of the page's own origin are sent anyway. */
  headers?: Record<string, string> | (() => Record<string, string> | Promise<Record<string, string>>);
  /** Takes the place of the global `fetch`. */
  fetch?: typeof fetch;
  /** Is told of each request that failed, which is then tried again. The default logs it. */
  onError?(error: unknown): void;
};

/** A `Chat` has no public way to say that it has stopped streaming, so a change that waits for that asks this often. */
const busyMs = 50;
const [firstRetryMs, lastRetryMs] = [250, 5_000];

/**
 * Keeps an AI SDK `Chat` the same as its session on the server: it loads the history, rejoins a reply that is being
 * written, and shows what happens later, such as the result of an approval. It outlasts a lost connection and a
 * restart of the server. Returns the function that stops it.
 *
 * @example
 * ```ts
 * import { followChat } from "belay-agent/client";
 *
 * declare const chat: Parameters<typeof followChat>[0]; // new Chat({ id, transport }), from @ai-sdk/react
 * const stop = followChat(chat, { server: "/agents", agent: "support" });
 * stop(); // when the chat leaves the page
 * ```
 */
export function followChat(chat: Chat, options: FollowChatOptions): () => void {
  const { server, agent, headers, fetch: send = fetch, onError = console.warn, ...unknown } = options;
  if (!("lastMessage" in chat))
    throw new TypeError(
      "followChat needs a Chat, not what useChat returns. Make one, and give it to useChat({ chat }).",
    );
  if (typeof server !== "string" || typeof agent !== "string" || Object.keys(unknown).length > 0)
    throw new TypeError("followChat needs the options server and agent. Its others are headers, fetch and onError.");

  const stopped = new AbortController();
  const id = encodeURIComponent(chat.id);
  let [isStale, isRefreshing, hasBegun] = [false, false, false];

  async function get(path: string): Promise<Response> {
    const response = await send(`${server.replace(/\/$/, "")}/v1/${path}`, {
      headers: typeof headers === "function" ? await headers() : headers,
      signal: stopped.signal,
    });
    if (response.ok) return response;
    throw new Error(`followChat got ${response.status} for /v1/${path}: ${await response.text()}`);
  }

  /** Does `step` again and again while `isDue`, with a pause that grows after each failure. */
  async function repeat(isDue: () => boolean, pauseMs: number, step: () => Promise<void>): Promise<void> {
    for (let failures = 0; isDue() && !stopped.signal.aborted; ) {
      try {
        await step();
        failures = 0;
      } catch (error) {
        if (!stopped.signal.aborted) onError(error);
        failures++;
      }
      const ms = failures === 0 ? pauseMs : Math.min(firstRetryMs * 2 ** (failures - 1), lastRetryMs);
      // The random part keeps all of a server's tabs from coming back at the same moment.
      if (isDue() && !stopped.signal.aborted)
        await new Promise((resolve) => setTimeout(resolve, ms * (0.5 + Math.random())));
    }
  }

  async function refresh(): Promise<void> {
    if (isBusy(chat)) return;
    const last = chat.lastMessage;
    isStale = false;
    try {
      const history = (await (await get(`agents/${encodeURIComponent(agent)}/chat/${id}`)).json()) as History;
      hasBegun ||= history.messages.length > 0;
      if (isBusy(chat) || chat.lastMessage !== last) isStale = true;
      // Until there is a session, the page's own messages stand, such as a greeting.
      else if (hasBegun && !stopped.signal.aborted) await show(chat, history);
    } catch (error) {
      isStale = true;
      throw error;
    }
  }

  async function onChange(): Promise<void> {
    isStale = true;
    if (isRefreshing) return;
    isRefreshing = true;
    await repeat(() => isStale, busyMs, refresh);
    isRefreshing = false;
  }

  // The history is read after each time that the stream opens, so no change is missed, whatever happened in between.
  async function listen(): Promise<void> {
    const response = await get(`sessions/${id}/events?after=latest`);
    void onChange();
    await readChanges(response, onChange);
  }

  // A page gets its history even if the server has no room for another stream.
  void onChange();
  void repeat(() => true, firstRetryMs, listen);
  return () => stopped.abort();
}

function isBusy({ status }: Chat): boolean {
  return status === "submitted" || status === "streaming";
}

async function show(chat: Chat, { messages, streaming, nextCursor }: History): Promise<void> {
  const { messages: shown, lastMessage } = chat;
  // A reply is streamed from its start, so one that is partly shown stays as it is. Its end brings another change.
  if (shown.some(({ id }) => id === streaming)) return;
  const stored = messages.find(({ id }) => id === lastMessage?.id);
  const earlier = nextCursor === undefined ? 0 : shown.findIndex(({ id }) => id === messages[0]?.id);
  // A message that never reached the server stays with its error, so that it can be sent again.
  const unsent = chat.status === "error" && lastMessage?.role === "user" && !stored && !streaming ? [lastMessage] : [];
  const current = messages.map((message) => withStoppedText(message, shown));
  chat.messages = [...shown.slice(0, Math.max(earlier, 0)), ...current, ...unsent];
  // What is left of a lost connection is no error, once the message that it was for has had its answer.
  if (stored && !Object(messages.at(-1)?.metadata).error) chat.clearError();
  if (streaming) await chat.resumeStream();
}

/** The server does not store the text that Stop cut short, but it should not vanish from a page that shows it. */
function withStoppedText(message: Message, shown: readonly Message[]): Message {
  const { parts, metadata } = message;
  if (Object(metadata).status !== "cancelled" || parts.at(-1)?.type !== "step-start") return message;
  const rest = shown.find(({ id }) => id === message.id)?.parts.slice(parts.length) ?? [];
  const cutShort = rest.filter(({ type }) => type === "text").map((part) => ({ ...part, state: "done" }));
  return { ...message, parts: [...parts, ...cutShort] };
}

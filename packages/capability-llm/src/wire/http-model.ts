import { isBelayError, longestTimerMs, type Model } from "@agent/contracts";
import { replyTooLong } from "../check-reply.ts";
import { classifyFailure } from "../http/classify-failure.ts";
import { defaultIdleTimeoutMs, type Endpoint, post } from "../http/post.ts";
import type { ModelConfig } from "../providers/model-config.ts";
import { attempt } from "./attempt.ts";
import { bodyReader } from "./body-reader.ts";
import { fitRequest } from "./fit-request.ts";
import type { Protocol } from "./protocol.ts";
import type { ReplyBuilder } from "./reply-builder.ts";
import { withStandIns } from "./stand-ins.ts";
import type { Target } from "./target.ts";

/** How many times a vendor may pause one reply. */
const maxPauses = 32;

/** How to reach one model on its server. */
export type Connection = Pick<Endpoint, "headers" | "proxy"> & { baseUrl: string; target: Target; protocol: Protocol };

/** A `Model` that speaks to a server over HTTP, in any of the protocols. */
export function httpModel(config: ModelConfig, connection: Connection): Model {
  const { target, protocol } = connection;
  const { contextWindow, price, timeoutMs, idleTimeoutMs = defaultIdleTimeoutMs } = config;
  const endpoint = endpointAt(connection, protocol.path(target), idleTimeoutMs);
  const write = protocol.writer(target);

  async function exchange(body: string[], reply: ReplyBuilder, signal: AbortSignal): Promise<void> {
    const reader = bodyReader(reply);
    try {
      const failure = await post(endpoint, body, signal, (text) => reader.push(text));
      if (failure) throw classifyFailure(failure, target);
      reader.end();
    } catch (error) {
      // Once the reply is complete, a dropped connection loses only the usage, so it is not a failure.
      const dropped = isBelayError(error) && (error.code === "connection_failed" || error.code === "idle_timeout");
      if (!dropped || !reply.isComplete) throw error;
    }
  }

  const generate: Model["generate"] = async (request, options) => {
    const { messages, fill } = await withStandIns(request.messages);
    const { fitted, unforced } = fitRequest({ ...request, messages }, target.quirks);
    if (fitted.settings.temperature !== request.settings.temperature) {
      target.warn("would refuse settings.temperature, so it is left out. To send it anyway, put it in extraParams.");
    }
    const { body, prefix } = write(fitted, fill);
    const reply = new protocol.Reply(target, options.onDelta, { prefix, tools: fitted.tools });
    const whole = await attempt(reply, request, options, async () => {
      await exchange(fill(body), reply, options.signal);
      for (let pauses = 1, next = reply.nextRequest?.(fitted); next; pauses++, next = reply.nextRequest?.(fitted)) {
        if (pauses > maxPauses) throw replyTooLong(target.label);
        await exchange(fill(write(next, fill).body), reply, options.signal);
      }
    });
    return unforced ? { ...whole, unforced } : whole;
  };

  return { provider: target.provider, id: target.id, contextWindow, price, timeoutMs, generate };
}

/**
 * The endpoint at a path of the connection's server. The base URL's own query is kept, and the path is not added if the
 * base URL already ends in it.
 */
export function endpointAt(connection: Connection, pathAndQuery: string, idleTimeoutMs: number): Endpoint {
  const { baseUrl, headers, proxy, target } = connection;
  const [path = "", query] = pathAndQuery.split("?");
  const url = new URL(baseUrl);
  const base = url.pathname.replace(/\/+$/, "");
  url.pathname = base.endsWith(path) ? base : base + path;
  if (query) url.search += `${url.search === "" ? "" : "&"}${query}`;
  return { label: target.label, url, headers, proxy, idleTimeoutMs: Math.min(idleTimeoutMs, longestTimerMs) };
}

import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { BelayError, isRecord, unloadedPackage } from "@agent/contracts";
import { check, identifier } from "@agent/interface/host";
import type { WebSocket, WebSocketServer } from "ws";
import * as z from "zod";
import type { Access, Run } from "../access/access.ts";
import { eventsOf, slowClientMs } from "../http/sse.ts";
import type { Body, Intake } from "../intake/intake.ts";
import { most } from "../intake/limits.ts";
import { acceptedReport } from "../routes/run-report.ts";
import { eventId } from "../routes/runs.ts";
import { answerSchema, limitsSchema, startSchema } from "../routes/shapes.ts";
import type { Service } from "../service.ts";

const ref = { ref: z.union([z.string().max(200), z.number()]).optional() };
const ofRun = { ...ref, runId: identifier };
export const commandSchema = z.discriminatedUnion(
  "type",
  [
    startSchema.extend({ type: z.literal("start"), ...ref }),
    z.strictObject({ type: z.literal("subscribe"), ...ofRun, after: eventId.optional() }),
    z.strictObject({ type: z.literal("unsubscribe"), ...ofRun }),
    z.strictObject({ type: z.literal("cancel"), ...ofRun }),
    z.strictObject({ type: z.literal("resume"), ...ofRun, limits: limitsSchema.optional() }),
    z.strictObject({ type: z.literal("answer"), ...ref, interruptId: identifier, answer: answerSchema }),
  ],
  { error: "this must be one of: start, subscribe, unsubscribe, cancel, resume, answer." },
);

/** For how many paused runs a socket remembers the last event that it sent. */
const maxCursors = 1_000;
/** The close code for a server that is overloaded. */
const tryAgainLater = 1013;
const controlHeaderBytes = 6;

export type Sockets = { upgrade(message: IncomingMessage, socket: Duplex, head: Buffer): void; close(): void };

/**
 * The WebSocket route: a client sends commands and receives events. A browser cannot set a header here, so it offers
 * its key as the subprotocol `key.<base64url>`.
 */
export function sockets(service: Service, intake: Intake, path: string): Sockets {
  let server: WebSocketServer | undefined;

  async function accept(
    message: IncomingMessage,
    socket: Duplex,
    head: Buffer,
    onKnown: (access: Access) => void,
  ): Promise<void> {
    const request = new Request(`http://localhost${path}`, { headers: headersOf(message) });
    service.assertHostAndOrigin(request);
    if (message.url?.split("?")[0] !== path) throw new BelayError("not_found", `The WebSocket is at ${path}.`);
    const access = await service.authorize(request);
    onKnown(access);
    const ws = await import("ws").catch((cause) => Promise.reject(unloadedPackage("ws", cause)));
    server ??= new ws.WebSocketServer({
      noServer: true,
      maxPayload: most.bodyBytes,
      handleProtocols: (offered) => offered.has("belay") && "belay",
    });
    await service.whileOpen(access, async () => {
      service.reserveStream(access);
      server?.handleUpgrade(message, socket, head, (opened) => {
        const takeBody = meterMessages(service, opened, socket, () => intake.open(access.caller.scope));
        serveSocket(service, opened, { request, opener: access, takeBody });
      });
    });
  }

  return {
    upgrade(message, socket, head) {
      socket.on("error", () => {});
      let access: Access | undefined;
      accept(message, socket, head, (known) => {
        access = known;
      }).catch((thrown) => {
        const { status, error } = service.refusal(thrown, access);
        const lines = [
          `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
          "connection: close",
          "content-type: application/json",
        ];
        socket.end([...lines, "", JSON.stringify({ error })].join("\r\n"), () => socket.destroy());
      });
    },
    close() {
      for (const client of server?.clients ?? []) client.close(1001, "The server is shutting down.");
    },
  };
}

/** The handshake's headers. A key that is offered as a subprotocol becomes the Authorization header. */
function headersOf(message: IncomingMessage): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(message.headers)) headers.set(name, String(value));
  const [, encoded] = /(?:^|,)\s*key\.([\w-]+)/.exec(headers.get("sec-websocket-protocol") ?? "") ?? [];
  const key = encoded && Buffer.from(encoded, "base64url").toString("latin1");
  // A header cannot hold control characters. With spaces in their place, the key is refused like any wrong one.
  if (key !== undefined) headers.set("authorization", `Bearer ${key.replace(/[^!-~]/g, " ")}`);
  return headers;
}

/**
 * Takes room for each message while it arrives, since `ws` keeps it out of sight until it is whole. A socket for whose
 * message there is no room is closed. Call the result when a message has come, to take over its room.
 */
function meterMessages(service: Service, socket: WebSocket, wire: Duplex, open: () => Body): () => Body {
  let [body, size] = [open(), 0];
  wire.prependListener("data", ({ length }: Buffer) => {
    size += length;
    try {
      body.grow(size);
    } catch (thrown) {
      socket.send(JSON.stringify({ type: "error", error: service.refusal(thrown).error }));
      socket.close(tryAgainLater);
      // A closing socket would go on collecting the message.
      socket.terminate();
    }
  });
  const skipControlFrame = ({ length }: Buffer): void => {
    size -= length + controlHeaderBytes;
  };
  socket.on("ping", skipControlFrame).on("pong", skipControlFrame);
  socket.on("close", () => body.release());
  return () => {
    const whole = body;
    [body, size] = [open(), 0];
    return whole;
  };
}

/** `request` is the socket's handshake, and `opener` the access that it was given. */
type Opening = { request: Request; opener: Access; takeBody(): Body };

function serveSocket(service: Service, socket: WebSocket, { request, opener, takeBody }: Opening): void {
  const watches = new Map<string, AbortController>();
  /** Each run that is being watched or has paused, with the id of the last event sent. */
  const cursors = new Map<string, { run: Run; after: string }>();
  const over = new AbortController();
  service.countStream(over.signal, opener);
  // Each sender waits for its message to leave, so nothing piles up behind a slow client.
  const send = (value: object): Promise<unknown> =>
    new Promise((resolve) => socket.send(JSON.stringify(value), resolve));

  function watch(access: Access, run: Run, after: string | undefined): void {
    const own = new AbortController();
    watches.get(run.id)?.abort();
    watches.set(run.id, own);
    service.countStream(own.signal, access);
    if (over.signal.aborted) own.abort();
    if (after !== undefined) cursors.set(run.id, { run, after });
    const follow = async (): Promise<void> => {
      for await (const event of eventsOf(run, after, own.signal)) {
        if (own.signal.aborted) return;
        if (event.id !== undefined) cursors.set(run.id, { run, after: event.id });
        await send({ type: "event", runId: run.id, event });
      }
      const info = await run.info();
      if (own.signal.aborted) return;
      // The run was answered or resumed in the meantime, so there is more to send.
      if (/^(queued|running)$/.test(info.status) && !info.imported)
        return watch(access, run, cursors.get(run.id)?.after);
      if (info.status === "done" || info.status === "cancelled") cursors.delete(run.id);
      if (cursors.size > maxCursors + watches.size) cursors.delete(cursors.keys().next().value ?? "");
      await send({ type: "outcome", run: info });
    };
    void service
      .trackReply(follow())
      .catch((thrown) => send({ type: "error", runId: run.id, error: service.refusal(thrown, access).error }))
      .finally(() => {
        own.abort();
        if (watches.get(run.id) === own) watches.delete(run.id);
      });
  }

  async function carryOut(access: Access, command: z.infer<typeof commandSchema>): Promise<void> {
    // A scope may have room for only one stream, so its socket's place also covers the first run that it watches.
    const needsPlace = watches.size > 0 || !service.hasScopes;
    if (needsPlace && (command.type === "start" || command.type === "subscribe")) service.reserveStream(access);
    const run = await perform(access, command);
    const isWatched = watches.has(run.id);
    const accepted = send({ type: "accepted", ref: command.ref, run: await acceptedReport(service, run) });
    const cursor = cursors.get(run.id);
    if (command.type === "unsubscribe") watches.get(run.id)?.abort();
    else if (command.type === "subscribe") watch(access, run, command.after);
    else if (command.type === "start" && !isWatched) watch(access, run, undefined);
    // A key without `read` goes on seeing a run that it started on this socket.
    else if (cursor) watch(access, access.can("read") ? run : cursor.run, cursor.after);
    if (command.type === "unsubscribe") cursors.delete(run.id);
    await accepted;
  }

  async function handleCommand(bytes: Buffer, body: Body): Promise<void> {
    let given: unknown;
    let access = opener;
    try {
      given = await body.parse(bytes);
      // The key is checked for each command, so that the rate limit applies and a removed key stops working.
      access = await service.authorize(request);
      if (isRecord(given)) access.actFor(given.user);
      access.onStarted = (run, attachedBytes) => body.onStarted(run, attachedBytes);
      const command = check(commandSchema, given, "The message", "invalid_input");
      await service.whileOpen(access, () => carryOut(access, command));
    } catch (thrown) {
      const { data } = ref.ref.safeParse(isRecord(given) ? given.ref : undefined);
      await send({ type: "error", ref: data, error: service.refusal(thrown, access).error });
    } finally {
      body.release();
    }
  }

  let [commandQueue, waiting, isAlive] = [Promise.resolve(), 0, true];
  socket.on("message", (bytes: Buffer) => {
    // Commands are handled one at a time, and the socket is not read while one is waiting.
    if (waiting++ === 0) socket.pause();
    isAlive = true;
    const body = takeBody();
    commandQueue = commandQueue
      .then(() => handleCommand(bytes, body))
      .then(() => (--waiting === 0 ? socket.resume() : undefined));
  });
  const timer = setInterval(() => {
    if (!isAlive) socket.terminate();
    isAlive = false;
    socket.ping();
  }, slowClientMs / 2).unref();
  socket.on("pong", () => {
    isAlive = true;
  });
  socket.on("error", () => {});
  socket.on("close", () => {
    clearInterval(timer);
    for (const one of [over, ...watches.values()]) one.abort();
  });
}

function perform(access: Access, command: z.infer<typeof commandSchema>): Promise<Run> {
  switch (command.type) {
    case "start": {
      const { type: _, ref: __, ...request } = command;
      return access.start(request);
    }
    case "subscribe":
      return access.run(command.runId);
    case "unsubscribe":
      return access.run(command.runId, access.can("read") ? "read" : "run");
    case "cancel":
      return access.cancel(command.runId);
    case "resume":
      return access.resume(command.runId, command.limits);
    case "answer":
      return access.answer(command.interruptId, command.answer);
  }
}

import { randomUUID } from "node:crypto";
import type { Relay } from "@agent/contracts";
import type pg from "pg";
import { connect } from "./connection/client.ts";
import type { Target } from "./connection/target.ts";
import { toStoreError } from "./errors.ts";
import { Sockets } from "./sockets.ts";

/** One NOTIFY carries at most 7,999 bytes, so a message is sent as numbered parts of this length, in one transaction. */
const partLength = 7_900;
const [reconnectMs, pingMs] = [500, 10_000];

/** A relay on LISTEN and NOTIFY, over one connection that is made again whenever it breaks. */
export async function openRelay(target: Target): Promise<Relay> {
  const self = randomUUID();
  const sockets = new Sockets();
  let listener: Parameters<Relay["listen"]>[0] | undefined;
  let client: pg.Client | undefined;
  let parts: string[] = [];
  let isClosed = false;
  let lastSent: Promise<unknown> = Promise.resolve();

  const onNotification = ({ payload = "" }: pg.Notification): void => {
    const [sender, at, count, part = ""] = payload.split(" ");
    if (sender === self) return;
    // The notifications of one transaction arrive together, and in order.
    if (at === "0") parts = [];
    if (parts.push(part) === Number(count))
      listener?.onMessage(Buffer.from(parts.splice(0).join(""), "base64").toString());
  };
  const drop = (broken: pg.Client): void => {
    if (client !== broken) return;
    client = undefined;
    broken.end().catch(() => {});
    reconnect();
  };
  const open = async (): Promise<void> => {
    const next = await connect(target, { settings: { synchronous_commit: "off" }, stream: sockets.stream });
    next.on("notification", onNotification).on("error", () => drop(next));
    try {
      await next.query("LISTEN belay");
      if (!isClosed) client = next;
    } finally {
      if (client !== next) await next.end();
    }
  };
  const reconnect = (): void => {
    if (!isClosed) setTimeout(() => open().then(() => listener?.onGap(), reconnect), reconnectMs).unref();
  };
  const run = (sql: string, values?: unknown[]): Promise<unknown> => {
    lastSent = lastSent.then(() => {
      const current = client;
      return current?.query(sql, values).catch(() => drop(current));
    });
    return lastSent;
  };

  await open().catch((error) => Promise.reject(toStoreError(error, target)));
  // A connection that only listens would not notice a server that vanished.
  const ping = setInterval(() => run("SELECT"), pingMs).unref();
  return {
    listen(given) {
      listener = given;
    },
    async send(message) {
      const text = Buffer.from(message).toString("base64");
      const count = Math.ceil(text.length / partLength);
      const part = (_: unknown, at: number): string =>
        `${self} ${at} ${count} ${text.slice(at * partLength, (at + 1) * partLength)}`;
      await run("SELECT count(pg_notify('belay', part)) FROM unnest($1::text[]) AS part", [
        Array.from({ length: count }, part),
      ]);
    },
    async close() {
      isClosed = true;
      clearInterval(ping);
      await sockets.close(lastSent.then(() => client?.end()));
    },
  };
}

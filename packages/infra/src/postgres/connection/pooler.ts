import { BelayError } from "@agent/contracts";
import type pg from "pg";
import { toStoreError } from "../errors.ts";
import { connect } from "./client.ts";
import type { Target } from "./target.ts";

/**
 * Refuses a pooler that shares a server's connection between clients, as PgBouncer does in transaction and statement
 * mode. Settings, LISTEN and prepared statements would be lost there, or would reach other clients.
 */
export async function assertSessionMode(target: Target): Promise<void> {
  const clients: pg.Client[] = [];
  const open = async (): Promise<pg.Client> => {
    const client = await connect(target, { settings: false });
    clients.push(client);
    return client;
  };
  try {
    const first = await open();
    const before = await serverProcess(first);
    // A server greets a client with the id of its own process, but a pooler makes one up.
    if (before === Reflect.get(first, "processID")) return;
    const second = await open();
    const [other, after, again] = [await serverProcess(second), await serverProcess(first), await serverProcess(first)];
    if (other !== before && after === before && again === before) return;
    throw new BelayError(
      "invalid_store",
      `${target.name} is a pooler in transaction or statement mode, and Belay needs connections of its own. Set pool_mode = session, or name the server's own port.`,
    );
  } catch (error) {
    throw toStoreError(error, target);
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

async function serverProcess(client: pg.Client): Promise<number> {
  return (await client.query("SELECT pg_backend_pid() AS id")).rows[0].id;
}

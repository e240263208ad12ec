import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { BelayError, messageOf } from "@agent/contracts";
import type { RuntimeOptions } from "@agent/interface";
import { getRequestListener } from "@hono/node-server";
import { isLoopback } from "./access/origins.ts";
import { appOn } from "./create-app.ts";
import { Service, type ServiceOptions } from "./service.ts";

export type Listening = { url: string; service: Service; close(): Promise<void> };

/** How long the last responses are given to reach their clients, once the runtime has closed. */
const lingerMs = 1_000;

export async function listen(
  config: RuntimeOptions,
  { host, port, ...options }: { host: string; port: number } & Pick<ServiceOptions, "refresh" | "onlyMetrics">,
): Promise<Listening> {
  const service = await Service.open(config, { isLocal: isLoopback(host), ...options });
  const app = appOn(service);
  // Tools share this process, and must keep the standard Request and Response.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  if (!options.onlyMetrics) server.on("upgrade", app.upgrade);
  // Longer than a load balancer's usual minute, so that the balancer never reuses a connection just as this side closes
  // it.
  server.keepAliveTimeout = 65_000;
  try {
    await once(server.listen({ host: host.replace(/^\[|\]$/g, ""), port, backlog: 4_096 }), "listening");
  } catch (cause) {
    await app.runtime.close();
    throw new BelayError(
      "cannot_listen",
      `Cannot listen on ${host}, port ${port} (${messageOf(cause)}). Give another --port or --host.`,
      { cause },
    );
  }
  const { address, port: bound } = server.address() as AddressInfo;
  const name = /^(0\.0\.0\.0|::)$/.test(address) ? "localhost" : address.includes(":") ? `[${address}]` : address;
  return {
    url: `http://${name}:${bound}`,
    service,
    async close() {
      await app.close();
      const closed = new Promise((resolve) => server.close(resolve));
      await Promise.race([closed, sleep(lingerMs, undefined, { ref: false })]);
      server.closeAllConnections();
    },
  };
}

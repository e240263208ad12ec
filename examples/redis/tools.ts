import { ToolError, tool, z } from "belay-agent";
import { createClient } from "redis";

const newClient = () =>
  createClient({ url: process.env.REDIS_URL ?? "redis://127.0.0.1:6379", socket: { reconnectStrategy: false } });

/** A connection for each call, so that none keeps the process alive. Belay does the retrying. */
async function withRedis<T>(signal: AbortSignal, use: (redis: ReturnType<typeof newClient>) => Promise<T>): Promise<T> {
  const redis = newClient();
  // The command in progress is rejected with the same error.
  redis.on("error", () => {});
  const close = (): void => {
    if (redis.isOpen) redis.destroy();
  };
  signal.addEventListener("abort", close);
  try {
    // A ToolError says that nothing was changed, which is certain only before a command has been sent.
    await redis.connect().catch((cause: NodeJS.ErrnoException) => {
      const message = `Redis cannot be reached (${cause.code ?? cause.message}). Start it, or set REDIS_URL.`;
      throw new ToolError(message, { class: "transient", cause });
    });
    return await use(redis);
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}

const sku = z.string().min(1).max(100).describe('The product code, such as "lamp".');
const noSuchProduct = (code: string): ToolError => new ToolError(`There is no product "${code}".`);

export const checkStock = tool({
  name: "check_stock",
  description: "Look up how many of a product are left. Use it for questions about stock; it reserves nothing.",
  input: z.object({ sku }),
  effect: "read",
  timeoutMs: 10_000,
  async execute({ sku }, { signal }) {
    const left = await withRedis(signal, (redis) => redis.get(`stock:${sku}`));
    if (left === null) throw noSuchProduct(sku);
    return `${left} of ${sku} left.`;
  },
});

// Redis runs a script without interruption, so stock is never taken without the record that it was.
const reserveScript = `
  local earlier = redis.call("GET", KEYS[2])
  if earlier then return { "reserved", earlier } end
  local left = redis.call("GET", KEYS[1])
  if not left then return { "unknown", 0 } end
  if tonumber(left) < tonumber(ARGV[1]) then return { "short", left } end
  left = redis.call("DECRBY", KEYS[1], ARGV[1])
  redis.call("SET", KEYS[2], left)
  return { "reserved", left }`;

const reserveReply = z.tuple([z.enum(["reserved", "short", "unknown"]), z.coerce.number()]);

export const reserveStock = tool({
  name: "reserve_stock",
  description:
    "Set stock aside for a customer, all of the quantity or none. Use it once they have decided; not to look.",
  input: z.object({ sku, quantity: z.int().min(1).max(1_000) }),
  // Every attempt at a call has the same key, and the script acts once for a key.
  effect: "idempotent",
  timeoutMs: 10_000,
  async execute({ sku, quantity }, { signal, idempotencyKey }) {
    const keys = [`stock:${sku}`, `reservation:${idempotencyKey}`];
    const reply = await withRedis(signal, (redis) => redis.eval(reserveScript, { keys, arguments: [`${quantity}`] }));
    const [status, left] = reserveReply.parse(reply);
    if (status === "unknown") throw noSuchProduct(sku);
    if (status === "short") throw new ToolError(`Only ${left} of ${sku} left, so nothing was reserved.`);
    return `Reserved ${quantity} of ${sku}, leaving ${left}.`;
  },
});

import { BelayError, ToolError } from "../../packages/interface/src/index.ts";

const boom = () => {
  throw new Error("boom");
};
const throwing = (target, ...keys) =>
  Object.defineProperties(target, Object.fromEntries(keys.map((key) => [key, { get: boom, enumerable: true }])));
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => ({ inner }), {});

function cycle() {
  const value = {};
  value.self = value;
  return value;
}

function revoked(target) {
  const { proxy, revoke } = Proxy.revocable(target, {});
  revoke();
  return proxy;
}

function causedByItself() {
  const error = new Error("again");
  return Object.assign(error, { cause: error });
}

/** What JavaScript lets a function throw or return, and nobody plans for. Each is made afresh. */
export const oddValues = {
  "an empty toJSON": () => ({ toJSON() {} }),
  undefined: () => undefined,
  null: () => null,
  "a symbol": () => Symbol("s"),
  "a BigInt": () => 1n,
  "a BigInt inside": () => ({ count: 1n }),
  "a cycle": cycle,
  "throwing getters": () => throwing({}, "message", "name", "code", "type", "content", "ok", "happened"),
  "a throwing toJSON": () => ({ toJSON: boom }),
  "a throwing toString": () => ({ toString: boom, [Symbol.toPrimitive]: boom }),
  "a function with a throwing toString": () => Object.assign(() => {}, { toString: boom }),
  "a revoked proxy": () => revoked({}),
  "a revoked proxy inside": () => ({ inner: revoked({}) }),
  "a proxy that refuses everything": () => new Proxy({}, new Proxy({}, { get: () => boom })),
  "a null prototype": () => Object.create(null),
  "an error with odd fields": () => Object.assign(new Error(), { message: 1n, name: Symbol("s"), code: cycle() }),
  "an error that is its own cause": causedByItself,
  "a BelayError with odd fields": () =>
    Object.assign(new BelayError(1n, ""), {
      message: cycle(),
      class: 1n,
      retryAfterMs: 1n,
      usage: { inputTokens: 1n },
    }),
  "a BelayError with throwing getters": () => throwing(new BelayError("a", "b"), "message", "code", "class", "usage"),
  "a ToolError with odd fields": () => Object.assign(new ToolError(""), { message: Symbol("s"), code: cycle() }),
  "a deep value": () => nested(3_000),
  "a value deeper than the stack": () => nested(30_000),
  "broken text": () => "\0\ud800",
  "a rejected promise": () => Promise.reject({ toJSON() {} }),
  // biome-ignore lint/suspicious/noThenProperty: being a thenable is the point
  "a thenable that throws": () => ({ then: boom }),
};

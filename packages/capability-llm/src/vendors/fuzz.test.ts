// Vendors' replies, damaged at random. BELAY_FUZZ_RUNS makes the search longer.
import { isBelayError, textPart } from "@agent/contracts";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkReply } from "../check-reply.ts";
import { accessTo } from "../providers/connection.ts";
import { presets } from "../providers/presets.ts";
import { bodyReader } from "../wire/body-reader.ts";
import { fitRequest } from "../wire/fit-request.ts";
import { toolSpec, user } from "./conversation.fixture.ts";
import { chat } from "./fakes/chat.fixture.ts";
import { framed } from "./fakes/server.fixture.ts";
import { fakes, natives } from "./vendors.fixture.ts";

const numRuns = Number(process.env.BELAY_FUZZ_RUNS ?? 200);
const holds = (...args) => fc.assert(fc.property(...args), { seed: 20, numRuns });
const tools = [toolSpec("pay"), toolSpec("look")];
const said = {
  reasoning: "They want it paid.",
  text: "Paying now.",
  calls: [
    { name: "pay", input: { amount: 1250, to: { names: ["Åsa", "B"] } } },
    { name: "look", input: { city: "Oslo" } },
  ],
};

/** Stands for a value that is nested more deeply than `JSON.stringify` can write. */
const deep = "<deep>";
const oddValue = fc.oneof(
  fc.constantFrom(undefined, null, true, 0, -1, 1.5, 1e308, "", "null", "\0\ud83d", "__proto__", [], [null], {}, deep),
  fc.constantFrom({ toString: null, valueOf: null }, `{"a":${deep}}`),
  fc.jsonValue({ maxDepth: 2 }),
);
const edit = fc.record({
  kind: fc.constantFrom("replace", "replace", "replace", "borrow", "drop", "repeat"),
  at: fc.noBias(fc.nat()),
  from: fc.noBias(fc.nat()),
  value: oddValue,
});
const pieceLength = fc.integer({ min: 1, max: 200 });

/** Every place in a JSON value, as its holder and its key. */
const placesIn = (holder) =>
  Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(typeof value === "object" && value !== null ? placesIn(value) : []),
  ]);

function damaged(given, edits) {
  const events = JSON.parse(JSON.stringify(given));
  for (const { kind, at, from, value } of edits) {
    const places = events.flatMap((event) => (typeof event === "object" ? placesIn(event) : []));
    if (places.length === 0) break;
    const [[holder, key], [lender, lent]] = [places[at % places.length], places[from % places.length]];
    if (kind === "drop") events.splice(at % events.length, 1);
    else if (kind === "repeat") events.splice(at % events.length, 0, structuredClone(events[from % events.length]));
    else holder[key] = structuredClone(kind === "borrow" ? lender[lent] : value);
  }
  return events;
}

const withDepth = (body) =>
  body.replaceAll(new RegExp(`"${deep}"|${deep}`, "g"), "[".repeat(9_000) + "]".repeat(9_000));

describe.each([...natives, "mistral/m"])("a reply of %s", (name) => {
  const [provider, id] = name.split("/");
  const config = { provider, id, baseUrl: "http://127.0.0.1/v1", apiKey: "test-key" };
  const { target, protocol } = accessTo(config, presets[provider], {}).connection;
  const request = { url: `/v1/models/${id}:streamGenerateContent`, body: { model: id, messages: [] } };
  const { events, whole } = (fakes[provider] ?? chat).answer(said, request, { provider, salt: "" });

  /** The reply, or the code of the error. Anything else that is thrown fails the test. */
  function read(body, length = body.length) {
    const builder = new protocol.Reply(target, ({ text }) => expect(text).toBeTypeOf("string"), { tools });
    const reader = bodyReader(builder);
    try {
      for (let at = 0; at < body.length && !reader.push(body.slice(at, at + length)); ) at += length;
      reader.end();
      return builder.finish();
    } catch (error) {
      if (!isBelayError(error)) throw error;
      expect(error.message.length).toBeLessThan(2_000);
      return error.code;
    }
  }

  /** Writes the next request. A stored reply that cannot be sent back would fail every later turn of its session. */
  function sendBack({ content }) {
    const parts = JSON.parse(JSON.stringify(content)).map((part, at) => ({ ...part, id: `call0000${at}` }));
    const results = parts
      .filter(({ type }) => type === "call")
      .map((call) => ({ type: "result", callId: call.id, name: call.name, content: [textPart("done")] }));
    const messages = [user("Pay."), { role: "assistant", content: parts }, { role: "tool", content: results }];
    const { fitted } = fitRequest({ messages: [...messages, user("Go on.")], tools, settings: {} }, target.quirks);
    return JSON.parse(protocol.writer(target)(fitted, (text) => [text]).body);
  }

  it("is read as a sound reply or a classified error, whatever its fields hold and however it is split", () => {
    holds(fc.boolean(), fc.array(edit, { minLength: 1, maxLength: 4 }), pieceLength, (isStreamed, edits, length) => {
      const body = withDepth(isStreamed ? framed(damaged(events, edits)) : JSON.stringify(damaged([whole], edits)));
      const reply = read(body);
      expect(read(body, Math.max(length, body.length >> 7))).toEqual(reply);
      if (typeof reply === "string") return;
      checkReply(reply, name);
      for (const count of Object.values(reply.usage ?? {})) expect(Number.isFinite(count) && count >= 0).toBe(true);
      expect(sendBack(reply)).toBeTypeOf("object");
    });
  });

  it("is whole or an error, wherever it is cut short", () => {
    const bodies = [framed(events), JSON.stringify(whole)];
    holds(fc.constantFrom(...bodies), fc.noBias(fc.nat()), (body, end) => {
      const reply = read(body.slice(0, end % body.length));
      expect(reply.content ?? reply).toEqual(typeof reply === "string" ? "reply_cut" : read(body).content);
    });
  });

  it("never throws for stray characters in its framing", () => {
    const stray = fc.constantFrom("\n", "\r", "\n\n", "data:", "event: error\n", "error: ", '"', "\\", "{", "}", "\0");
    holds(fc.array(fc.tuple(fc.noBias(fc.nat()), stray, fc.nat(30)), { minLength: 1, maxLength: 3 }), (edits) => {
      let body = framed(events);
      for (const [at, text, dropped] of edits)
        body = body.slice(0, at % body.length) + text + body.slice((at % body.length) + dropped);
      const reply = read(body);
      if (typeof reply !== "string") checkReply(reply, name);
    });
  });
});

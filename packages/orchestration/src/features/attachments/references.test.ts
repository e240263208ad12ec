import v8 from "node:v8";
import { BelayError } from "@agent/contracts";
import { expect, it, onTestFinished, vi } from "vitest";
import { collect, fakeStore, flow, gate, launch, scriptedModel, settle, setUp, toolOf } from "../../harness.fixture.ts";
import { lettersIn, photo, showing } from "./photos.fixture.ts";

const input = showing(photo("a"));
const asMessages = [{ role: "user", content: input }];
const hasBytes = (value) => /(\w)\1{999}/.test(JSON.stringify(value));

/** A store that lists all that it is given besides blobs, and the keys of the blobs that hold photos. */
function watchedStore() {
  const [store, written, keys] = [fakeStore(), [], new Set()];
  const append = (session, { blobs = [], ...rest }) => {
    written.push(rest);
    for (const { hash } of blobs.filter(hasBytes)) keys.add(hash);
    return store.append(session, { blobs, ...rest });
  };
  const saveSnapshot = (session, snapshot) => written.push(snapshot) && store.saveSnapshot(session, snapshot);
  return { store: { ...store, append, saveSnapshot }, written, keys };
}

it("stores a photo once for each scope, in no event, row or snapshot, and deletes it with its last session", async () => {
  const { store, written, keys } = watchedStore();
  const { model, run, runtime } = await setUp(() => "Seen.", {}, { store });
  for (let turn = 0; turn < 15; turn++) await run(input, { session: "long", scope: "x" });
  await run(input, { session: "short", scope: "x" });
  expect(lettersIn(model.requests[14].messages)).toBe("a".repeat(15));
  expect([keys.size, hasBytes(written), Boolean(await store.snapshot("long"))]).toEqual([1, false, true]);

  await run(input, { session: "other", scope: "y" });
  const kept = async () => (await Promise.all([...keys].map(store.blob))).map(Boolean);
  await runtime.deleteSession("long");
  expect(await kept()).toEqual([true, true]);
  await runtime.deleteSession("short");
  expect(await kept()).toEqual([false, true]);
});

it("gives the bytes to hooks, the prompt builder, observers, events, the history and the rebuilt request", async () => {
  const seen = [];
  const middleware = {
    onInput: (messages) => void seen.push(messages),
    beforeModel({ messages, ...rest }) {
      seen.push(messages);
      return { type: "replace", value: { ...rest, messages: [...messages, { role: "user", content: [photo("c")] }] } };
    },
    afterModel: (_, { messages }) => void seen.push(messages),
  };
  const prompt = ({ request }) => {
    seen.push(request.messages);
    return { ...request, messages: [{ role: "user", content: [photo("b")] }, ...request.messages] };
  };
  const observed = [];
  const { store, written } = watchedStore();
  const options = { store, observers: [{ onEvent: (event) => void observed.push(event) }] };
  const { model, start, runtime } = await setUp(["Seen."], { middleware: [middleware], prompt }, options);
  const handle = await start(input, { session: "s", scope: "x" });
  const live = await collect(handle.events());

  expect(seen.map(lettersIn)).toEqual(["a", "a", "ba", "bac"]);
  expect(lettersIn(model.requests[0].messages)).toBe("bac");
  expect(await handle.request(1)).toEqual(model.requests[0]);
  expect((await runtime.history("s"))[0]).toEqual(asMessages[0]);
  const later = await collect(handle.events());
  await runtime.close();
  for (const events of [live, later, observed]) expect(events[0].data.input).toEqual(asMessages);
  expect(observed.flatMap(({ id }) => id ?? [])).toEqual(later.map(({ id }) => id));
  expect(hasBytes(written)).toBe(false);
});

it("fails a run whose prompt builder throws at a photo, and counts no call", async () => {
  const prompt = () => {
    throw new Error("No.");
  };
  const { run } = await setUp([], { prompt });
  expect(await run(input)).toMatchObject({ error: { code: "prompt_failed" }, usage: { modelCalls: 0 } });
});

it.each(["onInput", "beforeModel"])("shows a person the photo that %s asks about, and stores it once", async (hook) => {
  const [{ store, written }, told] = [watchedStore(), []];
  const middleware = [{ [hook]: () => ({ type: "ask", reason: "A photo" }) }];
  const options = { store, onInterrupt: (interrupt) => void told.push(interrupt) };
  const { model, run, runtime, approve } = await setUp(["Seen."], { middleware }, options);
  const paused = await run(input, { scope: "x" });
  await vi.waitFor(() => expect(told).toHaveLength(1));
  const events = await collect((await runtime.get(paused.runId)).events());

  const opened = events.find(({ type }) => type === "interrupt.opened").data.interrupt;
  const listed = [...(await runtime.interrupts()), ...(await runtime.runs())[0].interrupts];
  expect([...paused.interrupts, ...told, opened, ...listed].map((one) => one.input)).toEqual(Array(5).fill(asMessages));
  expect(await approve(paused)).toMatchObject({ status: "done" });
  expect([model.requests[0].messages, hasBytes(written)]).toEqual([asMessages, false]);
});

it("keeps data, arguments and a flow's output as they are, however much they look like attachments", async () => {
  const forged = [{ role: "user", content: [{ type: "image", stored: { hash: "h", length: 1 }, amount: 9 }] }];
  const pay = toolOf("pay", "write", () => "Paid.", {
    needsApproval: true,
    validate: (value) => ({ ok: true, value }),
  });
  const { run } = await setUp([{ calls: [{ name: "pay", input: forged }] }], { tools: [pay] });
  expect((await run()).interrupts[0].input).toEqual(forged);

  const middleware = [{ onOutput: () => ({ type: "ask" }) }];
  const echo = await launch(flow({ name: "f", middleware, run: (_, ctx) => ctx.data }));
  expect((await echo.approve(await echo.run("go", { data: asMessages }))).output).toEqual(asMessages);
});

it("gives a fork its own hold on the photos, so that it outlives its source", async () => {
  const { model, run, runtime } = await setUp(() => "Seen.");
  await run(input, { session: "s", scope: "x" });
  const fork = await runtime.fork((await run(showing(photo("b")), { session: "s", scope: "x" })).runId, { at: 1 });
  await fork.outcome();
  await runtime.deleteSession("s");
  await run("And?", { session: fork.session, scope: "x" });
  expect(model.requests.slice(2).map(({ messages }) => lettersIn(messages))).toEqual(["ab", "ab"]);
});

it("exports a run with its bytes, and stores them as blobs when it is imported", async () => {
  const source = await setUp(["Seen."]);
  const recording = await source.runtime.export((await source.run(input, { session: "s", scope: "x" })).runId);
  expect(recording.events[0].input).toEqual(asMessages);

  const { store, written } = watchedStore();
  const { runtime } = await setUp([], {}, { store });
  await runtime.import(recording);
  expect([(await runtime.history("s"))[0], hasBytes(written)]).toEqual([asMessages[0], false]);
});

it("goes on from a journal whose events hold the bytes, and keeps them out of the state", async () => {
  const source = await setUp(() => "Seen.");
  for (const letter of "abcdefghijklmn") await source.run(showing(photo(letter)), { session: "s" });
  const [last] = await source.runtime.runs();
  const events = (await source.runtime.export(last.runId)).events.map((event) => JSON.stringify(event));
  const { store, written } = watchedStore();
  await store.append("s", { expectedSeq: 0, events, dueAt: null });
  written.length = 0;

  const { model, run, runtime } = await setUp(() => "Seen.", { context: { maxAttachmentBytes: 9_000 } }, { store });
  const { runId } = await run(showing(photo("o")), { session: "s" });
  await (await runtime.fork(runId, { at: 1 })).outcome();
  expect(model.requests.map(({ messages }) => lettersIn(messages))).toEqual(["mno", "mno"]);
  expect(lettersIn(await runtime.history("s"))).toBe("abcdefghijklmno");
  expect([Boolean(await store.snapshot("s")), hasBytes(written)]).toEqual([true, false]);
});

it("tries again if the store cannot be read, and tells the model of a photo that it has lost", async () => {
  const [inner, outage] = [fakeStore(), new BelayError("store_unreachable", "Down.")];
  const blob = vi.fn(inner.blob).mockRejectedValueOnce(outage);
  const { model, run } = await setUp(() => "Seen.", {}, { store: { ...inner, blob } });
  expect(await run(input, { session: "s" })).toMatchObject({ status: "done", usage: { modelCalls: 1 } });
  expect(model.requests[0].messages).toEqual(asMessages);

  blob.mockResolvedValueOnce("cut short");
  await run("And?", { session: "s" });
  expect(model.requests[1].messages[0].content[1].text).toMatch(/lost or damaged an image/);
});

it("loads no more photos at once than the heap has room for, and holds up no text and no quiet scope", async () => {
  const heap = vi.spyOn(v8, "getHeapStatistics").mockReturnValue({ heap_size_limit: 4 * 8_000 });
  onTestFinished(() => heap.mockRestore());
  const held = gate();
  const model = scriptedModel(async ({ messages }) => (lettersIn(messages) === "a" && (await held.opened)) || "Seen.");
  const { start, run, runtime } = await launch({ name: "a", model });
  const flood = await Promise.all(Array.from({ length: 8 }, () => start(input, { scope: "busy" })));

  expect(await run(showing(photo("b")), { scope: "quiet" })).toMatchObject({ status: "done" });
  expect(await run("Text.", { scope: "busy" })).toMatchObject({ status: "done" });
  await vi.waitFor(() =>
    expect(
      model.requests
        .map(({ messages }) => lettersIn(messages))
        .sort()
        .join(""),
    ).toBe("aaab"),
  );
  expect(await (await runtime.cancel(flood.pop().id)).outcome()).toMatchObject({ status: "cancelled" });
  held.open();
  for (const one of flood) expect(await one.outcome()).toMatchObject({ status: "done" });
  await settle();
  expect(model.requests).toHaveLength(9);
});

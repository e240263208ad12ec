import { openStore } from "@agent/interface";
import { expect, it } from "vitest";
import { keys, served } from "../server.fixture.ts";

const desk = { name: "desk", key: "desk-key-00001", scope: "acme", can: ["answer"] };

it("shows a key without read its own answers and their status, and no conversation or output", async () => {
  const { as, run, api } = await served({ keys: [...keys, desk] });
  const asDesk = (path, body) => as()(path, body, { headers: { authorization: `Bearer ${desk.key}` } });
  const [own, other] = [
    await run("refund 5 for the kettle", {}, as("acme")),
    await run("refund 6", {}, as("acme")),
  ].map(({ interrupts }) => interrupts[0].id);
  await asDesk(`/v1/interrupts/${own}/answer?wait=true`, { type: "approve" });
  await api(`/v1/interrupts/${other}/answer?wait=true`, { type: "deny" });

  const [brief, whole] = [(await asDesk(`/v1/interrupts/${own}`)).body, (await api(`/v1/interrupts/${own}`)).body];
  expect([brief.answer.by, brief.result, brief.conversation]).toEqual(["desk", { status: "done" }, undefined]);
  expect([whole.result.output, whole.conversation.lines[0].text]).toEqual(["paid", "refund 5 for the kettle"]);
  const listed = async (call) => (await call("/v1/answers")).body.items.map(({ id, result }) => [id, result]);
  expect(await listed(asDesk)).toEqual([[own, { status: "done" }]]);
  expect(await listed(as("reader"))).toEqual([
    [other, { status: "denied" }],
    [own, { status: "done", output: "paid" }],
  ]);
  const found = async (call) => (await call("/v1/answers?text=KETTLE")).body.items.map(({ id }) => id);
  expect([await found(as("reader")), await found(asDesk)]).toEqual([[own], []]);
  expect(await listed(as("rival"))).toEqual([]);
  expect((await as("rival")(`/v1/answers?cursor=${own}`)).status).toBe(400);
});

it.each(["/v1/interrupts?kind=other", "/v1/answers?answer=maybe", `/v1/interrupts/events?follow=${"a,".repeat(50)}a`])(
  "refuses %s",
  async (path) => {
    const { api } = await served();
    expect(await api(path)).toMatchObject({ status: 400, body: { error: { code: "invalid_input" } } });
  },
);

it("names the method that a store lacks for the history", async () => {
  const { closedInterrupts, ...store } = await openStore("memory");
  const { api } = await served({}, { store });
  const error = { code: "not_supported", message: expect.stringContaining("closedInterrupts") };
  expect(await api("/v1/answers")).toMatchObject({ status: 501, body: { error } });
});

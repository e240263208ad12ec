import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, it } from "vitest";
import { eventually, listen, refunding, shopProject } from "./project.fixture.ts";

const attributesOf = ({ attributes = [] }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** An OTLP receiver on loopback. */
async function receiver() {
  const posts = [];
  const origin = await listen(async (request, response) => {
    posts.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    response.end();
  });
  const sent = (signal, Kind) =>
    posts
      .filter(({ url }) => url === `/v1/${signal}`)
      .flatMap(({ body }) => JSON.parse(body)[`resource${Kind}`])
      .flatMap((resource) => resource[`scope${Kind}`].flatMap((scope) => scope[Kind.toLowerCase()]));
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: origin, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
  return { posts, env, spans: () => sent("traces", "Spans"), metrics: () => sent("metrics", "Metrics") };
}

/** Each span as its name, after those of its ancestors. */
function paths(spans) {
  const path = (span) =>
    (span.parentSpanId ? `${path(spans.find(({ spanId }) => spanId === span.parentSpanId))} > ` : "") + span.name;
  return spans.map(path).sort();
}

it("sends one trace for a team's run across a kill, a pause and three processes", async () => {
  const { env, spans } = await receiver();
  const reply = (messages) =>
    messages[0].content !== "Lead."
      ? refunding(messages)
      : messages.at(-1).role === "tool"
        ? "bye"
        : [["clerk", { task: "go" }]];
  const { belay, folder, read } = await shopProject(
    reply,
    'instructions: "Lead.", tools: [agent({ name: "clerk", model: "auto", tools: [recorded("look", "read"), recorded("refund", "write")], approvals: { refund: true } }).asTool()]',
  );
  writeFileSync(join(folder, "hang-look"), "");
  const first = belay(["run", "go", "--run-id", "r"], { env });
  await eventually(() => expect(read("ledger.txt")).toBe("look "));
  first.child.kill("SIGKILL");
  await first;
  rmSync(join(folder, "hang-look"));
  const { interrupts } = JSON.parse((await belay(["resume", "r", "--json"], { env })).stdout);
  expect((await belay(["approve", interrupts[0].id], { env })).code).toBe(0);

  const { traceId } = JSON.parse((await belay(["show", "r", "--json"])).stdout);
  expect([...new Set(spans().map((span) => span.traceId))]).toEqual([traceId]);
  const [before, after] = ["invoke_agent shop", "invoke_agent shop > invoke_agent shop"];
  const tree = (root, inner) => [
    root,
    `${root} > chat m`,
    `${root} > execute_tool clerk`,
    ...["", ...inner.map((name) => ` > ${name}`)].map(
      (rest) => `${root} > execute_tool clerk > invoke_agent clerk${rest}`,
    ),
  ];
  expect(paths(spans())).toEqual(
    [
      ...tree(before, ["chat m", "chat m", "execute_tool look"]),
      ...tree(after, ["chat m", "execute_tool refund"]),
    ].sort(),
  );
});

it("follows the GenAI conventions, and sends content only when asked, without credentials", async () => {
  const { env, spans, metrics, posts } = await receiver();
  const { belay } = await shopProject(refunding);
  const input = `private words ghp_${"a1B2".repeat(9)}`;
  await belay(["run", input, "--session", "s"], { env });
  const chat = spans().find(({ name }) => name === "chat m");
  expect([chat.kind, attributesOf(chat)]).toMatchObject([
    3,
    {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai-compatible",
      "gen_ai.request.model": "m",
      "gen_ai.conversation.id": "s",
    },
  ]);
  const counts = Object.fromEntries(
    metrics().map(({ name, histogram }) => [
      name,
      histogram?.dataPoints.reduce((sum, { count }) => sum + Number(count), 0),
    ]),
  );
  expect(counts).toMatchObject({
    "gen_ai.client.inference.duration": 3,
    "gen_ai.execute_tool.duration": 2,
    "gen_ai.invoke_agent.duration": 1,
  });
  expect(posts.map(({ body }) => body).join()).not.toMatch(/private words|look done/);

  posts.length = 0;
  await belay(["run", input], { env: { ...env, OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "true" } });
  const about = (name) => attributesOf(spans().find((span) => span.name === name));
  expect(JSON.parse(about("chat m")["gen_ai.input.messages"])).toEqual([
    { role: "user", parts: [{ type: "text", content: "private words [redacted]" }] },
  ]);
  expect(about("execute_tool look")["gen_ai.tool.call.result"]).toBe("look done");
});

it("speaks protobuf by default, and takes the standard variables", async () => {
  const {
    env: { OTEL_EXPORTER_OTLP_ENDPOINT },
    posts,
  } = await receiver();
  const { belay } = await shopProject(() => "ok");
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT,
    OTEL_SERVICE_NAME: "till",
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=shop",
    OTEL_METRICS_EXPORTER: "none",
  };
  await belay(["run", "go"], { env: { ...env, OTEL_SDK_DISABLED: "true" } });
  await belay(["run", "go"], { env });
  expect(posts).toMatchObject([
    { url: "/v1/traces", headers: { "content-type": "application/x-protobuf", "x-team": "shop" } },
  ]);
  expect(String(posts[0].body)).toMatch(/till.*invoke_agent shop/s);
});

it("ends a run as usual when the receiver refuses, or the protocol is gRPC, and says so", async () => {
  const refusing = await listen((_, response) => response.writeHead(401).end());
  const { belay } = await shopProject(() => "ok");
  for (const protocol of ["http/json", "grpc"]) {
    const env = { OTEL_EXPORTER_OTLP_ENDPOINT: refusing, OTEL_EXPORTER_OTLP_PROTOCOL: protocol };
    expect(await belay(["run", "go"], { env })).toMatchObject({
      code: 0,
      stdout: "ok\n",
      stderr: expect.stringContaining("telemetry failed"),
    });
  }
});

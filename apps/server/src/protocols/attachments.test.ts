import { once } from "node:events";
import { HttpAgent } from "@ag-ui/client";
import OpenAI from "openai";
import { describe, expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { served } from "../server.fixture.ts";
import { chatOn } from "./use-chat.fixture.ts";

const startOf = ({ name, mediaType, url }) => ({ agent: "support", input: [{ type: "file", name, mediaType, url }] });

/** Each door's own client, as a function that sends a file in one conversation and gives any refusal's message. */
const doors = {
  HTTP: (server) => async (file) => (await server.api("/v1/runs?wait=true", startOf(file))).body.error?.message,
  WebSocket: (server) => async (file) => {
    const socket = new WebSocket(`${server.url.replace("http", "ws")}/v1/ws`);
    onTestFinished(() => socket.terminate());
    await once(socket, "open");
    socket.send(JSON.stringify({ type: "start", ...startOf(file) }));
    return new Promise((resolve) =>
      socket.on("message", (bytes) => {
        const { type, error } = JSON.parse(bytes);
        if (type === "outcome" || error) resolve(error?.message);
      }),
    );
  },
  useChat(server) {
    const chat = chatOn(server);
    return async ({ name, mediaType, url }) => {
      await chat.sendMessage({ files: [{ type: "file", filename: name, mediaType, url }] });
      return chat.error?.message;
    };
  },
  "AG-UI"(server) {
    const client = new HttpAgent({ url: `${server.url}/v1/agents/support/ag-ui` });
    return async ({ name, mediaType: mimeType, url }) => {
      const [, data] = url.split(";base64,");
      const source = data ? { type: "data", value: data, mimeType } : { type: "url", value: url, mimeType };
      const content = [{ type: "document", source, metadata: { filename: name } }];
      client.addMessage({ id: crypto.randomUUID(), role: "user", content });
      const errors = [];
      await client.runAgent({}, { onRunErrorEvent: ({ event }) => void errors.push(event.message) });
      return errors[0];
    };
  },
  OpenAI(server) {
    const messages = [];
    return async ({ name, url }) => {
      messages.push({ role: "user", content: [{ type: "file", file: { filename: name, file_data: url } }] });
      return complete(server, messages).then(
        () => undefined,
        (error) => error.message,
      );
    };
  },
};

const complete = ({ url }, messages) =>
  new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" }).chat.completions.create({ model: "support", messages });
const lastParts = ({ requests }) => requests.at(-1).messages.at(-1).content;
/** A file as a browser reads it. */
const picked = (name, mediaType, bytes) => ({
  name,
  mediaType,
  url: `data:${mediaType || "application/octet-stream"};base64,${btoa(bytes)}`,
});
const text = (name, mediaType, bytes) => ({ type: "file", name, mediaType, data: btoa(bytes) });
const [markdown, legacy] = [picked("n.md", "", "# Hi"), picked("a.csv", "application/vnd.ms-excel", "Zo\xeb")];

describe.each(Object.keys(doors))("through %s", (door) => {
  it("the model gets each attachment in its normal form", async () => {
    const server = await served();
    const send = doors[door](server);
    const encoded = (url) => ({ name: "a.txt", mediaType: "text/plain", url });
    for (const [file, part] of [
      [markdown, text("n.md", "text/markdown", "# Hi")],
      [picked("a.csv", "application/vnd.ms-excel", "\xff\xfeZ\0\xeb\0"), text("a.csv", "text/csv", "Z\xc3\xab")],
      [picked("a.ts", "video/mp2t", "let a;"), text("a.ts", "text/plain", "let a;")],
      [encoded("data:text/plain,two%20words"), text("a.txt", "text/plain", "two words")],
      [encoded("DATA:text/plain;charset=windows-1252;BASE64,gA=="), text("a.txt", "text/plain", "\xe2\x82\xac")],
      [picked("a.png", "image/png", "\xff\xd8\xff"), { type: "image", mediaType: "image/jpeg", data: "/9j/" }],
    ])
      expect([await send(file), lastParts(server)]).toEqual([undefined, [part]]);
  });

  it("an attachment that cannot be read is refused with the cure, and the conversation goes on", async () => {
    const server = await served();
    const send = doors[door](server);
    expect(await send(legacy)).toMatch(/a\.csv.*Save it as UTF-8/);
    expect(await send({ ...markdown, url: "blob:https://a.example/1" })).toMatch(/bytes|base64/);
    expect(server.requests).toEqual([]);
    expect([await send(markdown), lastParts(server).at(-1).name]).toEqual([undefined, "n.md"]);
  });
});

it("tells the model of an earlier attachment that was refused, and lets no chat name cloud storage", async () => {
  const server = await served();
  const send = doors.useChat(server);
  await send(legacy);
  expect(await send({ ...markdown, url: "gs://bucket/n.md" })).toMatch(/must be a web address or a data: URL/);
  await send(markdown);
  expect(server.requests[0].messages.slice(0, 2).map(({ content }) => content[0].text)).toEqual([
    expect.stringContaining('"a.csv" cannot be used'),
    expect.stringContaining("must be a web address"),
  ]);
});

it("takes OpenAI's image addresses, and its files as bare base64", async () => {
  const server = await served();
  const url = "https://a.example/a.png";
  const content = [
    { type: "image_url", image_url: { url } },
    { type: "file", file: { filename: "n.md", file_data: btoa("# Hi") } },
  ];
  await complete(server, [{ role: "user", content }]);
  expect(lastParts(server)).toEqual([
    { type: "image", mediaType: "image/png", url },
    text("n.md", "text/markdown", "# Hi"),
  ]);
});

it("takes AG-UI's image addresses, and the binary parts of its older clients", async () => {
  const server = await served();
  const url = "https://a.example/photo";
  const content = [
    { type: "image", source: { type: "url", value: url } },
    { type: "binary", mimeType: "video/mp2t", filename: "a.ts", data: btoa("let a;") },
  ];
  await server.api("/v1/agents/support/ag-ui", {
    threadId: "t",
    runId: "r",
    messages: [{ id: "m", role: "user", content }],
  });
  expect(lastParts(server)).toEqual([
    { type: "image", mediaType: "image/jpeg", url },
    text("a.ts", "text/plain", "let a;"),
  ]);
});

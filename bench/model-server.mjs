// A scripted Chat Completions server in a process of its own, so that its CPU is not counted.
import { createServer } from "node:http";

const event = (delta, finish_reason = null) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;

const server = createServer(async (request, response) => {
  let body = "";
  for await (const chunk of request.setEncoding("utf8")) body += chunk;
  const { messages } = JSON.parse(body);
  const step = messages.filter(({ role }) => role === "tool").length + 1;
  const call = { index: 0, id: `call_${step}`, function: { name: "add", arguments: "" } };
  const pieces = [`{"a":${step},`, '"b":2}'].map((piece) => ({
    tool_calls: [{ index: 0, function: { arguments: piece } }],
  }));
  const isLast = step >= Number(messages[0].content);
  const deltas = isLast ? [{ content: "All " }, { content: "added." }] : [{ tool_calls: [call] }, ...pieces];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`${deltas.map((delta) => event(delta)).join("")}${event({}, "stop")}data: [DONE]\n\n`);
});

server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("disconnect", () => process.exit());

// The floor: the least that a streamed tool loop can do. No validation, retries, timeouts or storage.
import { request } from "node:http";
import { add, instructions, prompt } from "../work.mjs";

const number = { type: "number" };
const parameters = { type: "object", properties: { a: number, b: number }, required: ["a", "b"] };
const tools = [{ type: "function", function: { ...add, parameters } }];

function ask(url, messages, onText) {
  return new Promise((resolve, reject) => {
    const sent = request(url, { method: "POST", headers: { "content-type": "application/json" } }, (response) => {
      const reply = { role: "assistant", content: "" };
      let rest = "";
      response.setEncoding("utf8").on("end", () => resolve(reply));
      response.on("data", (text) => {
        const events = (rest + text).split("\n\n");
        rest = events.pop();
        for (const event of events.filter((event) => event !== "data: [DONE]")) {
          const { content, tool_calls: [call] = [] } = JSON.parse(event.slice(6)).choices[0]?.delta ?? {};
          if (content) {
            reply.content += content;
            onText(content);
          } else if (call?.id) reply.tool_calls = [call];
          else if (call) reply.tool_calls[0].function.arguments += call.function.arguments;
        }
      });
    });
    sent.on("error", reject).end(JSON.stringify({ model: "m", stream: true, tools, messages }));
  });
}

export const open = ({ baseUrl, execute }) => ({
  async run(onText) {
    const messages = [
      { role: "system", content: instructions },
      { role: "user", content: prompt },
    ];
    for (;;) {
      const reply = await ask(`${baseUrl}/chat/completions`, messages, onText);
      const [call] = reply.tool_calls ?? [];
      if (!call) return;
      const content = await execute(JSON.parse(call.function.arguments));
      messages.push(reply, { role: "tool", tool_call_id: call.id, content });
    }
  },
});

// An agent whose replies are Markdown. Told "stream", it writes 300 pieces, one every 10 ms.
import { setTimeout as sleep } from "node:timers/promises";

const reply = `Your order is **on its way**.

- It left the warehouse today.
- Track it with \`PX-7\`.

| Item | Cents |
|---|--:|
| Lamp | 900 |
| Shade | 250 |

`;

async function generate({ messages }, { onDelta }) {
  const said = messages.at(-1).content[0].text;
  let text = reply;
  if (said === "stream") {
    onDelta({ type: "text", text });
    for (let piece = 0; piece < 300; piece++) {
      await sleep(10);
      onDelta({ type: "text", text: "more " });
      text += "more ";
    }
  }
  return { content: [{ type: "text", text: `${text}End of ${said}.` }] };
}

export default {
  agents: [{ name: "shop", model: { provider: "bench", id: "m", generate }, context: { summarize: "rules" } }],
};

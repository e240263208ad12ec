import {
  type AssistantPart,
  type ContentPart,
  isRecord,
  type Message,
  type ModelRequest,
  parseJson,
  type ToolSpec,
  textOf,
} from "@agent/contracts";

export type ChatTarget = {
  provider: string;
  id: string;
  stream: boolean;
  outputCapField: "max_tokens" | "max_completion_tokens";
  /** Whether the server takes `stream_options`. */
  asksForUsage: boolean;
};

/** Returns a function from a request to its body. Each message is serialised once, however many requests hold it. */
export function chatBodyWriter(target: ChatTarget): (request: ModelRequest) => string {
  const messageText = cached((message: Message) =>
    toWire(message, target)
      .map((wire) => wellFormedJson(wire))
      .join(","),
  );
  const toolsText = cached((tools: readonly ToolSpec[]) =>
    wellFormedJson(
      tools.map(({ name, description, inputSchema }) => ({
        type: "function",
        function: { name, description, parameters: inputSchema },
      })),
    ),
  );

  return ({ messages, tools, settings }) => {
    const choice = tools.length > 0 ? settings.toolChoice : undefined;
    const head = JSON.stringify({
      model: target.id,
      stream: target.stream,
      stream_options: target.stream && target.asksForUsage ? { include_usage: true } : undefined,
      temperature: settings.temperature,
      [target.outputCapField]: settings.maxOutputTokens,
      tool_choice: isRecord(choice) ? { type: "function", function: { name: choice.name } } : choice,
      ...settings.extraParams,
    });
    const history = messages.map(messageText).filter((text) => text !== "");
    return `${head.slice(0, -1)}${tools.length > 0 ? `,"tools":${toolsText(tools)}` : ""},"messages":[${history.join(",")}]}`;
  };
}

function toWire(message: Message, target: ChatTarget): object[] {
  switch (message.role) {
    case "system":
      return [{ role: "system", content: textOf(message.content) }];
    case "user":
      return [{ role: "user", content: userContent(message.content) }];
    case "assistant":
      return assistant(message.content, target);
    case "tool": {
      const results = message.content.map((result) => ({
        role: "tool",
        tool_call_id: result.callId,
        content: textOf(result.content),
      }));
      // A tool message holds text only, so images and files follow it.
      const media = message.content.flatMap((result) => result.content).filter((part) => part.type !== "text");
      return media.length === 0 ? results : [...results, { role: "user", content: userContent(media) }];
    }
  }
}

function userContent(parts: ContentPart[]): string | object[] {
  if (parts.length === 1 && parts[0]?.type === "text") return parts[0].text;
  return parts.map((part) => {
    if (part.type === "text") return { type: "text", text: part.text };
    const url = part.url ?? `data:${part.mediaType};base64,${part.data}`;
    if (part.type === "image") return { type: "image_url", image_url: { url } };
    return { type: "file", file: { filename: part.name ?? "file", file_data: url } };
  });
}

function assistant(parts: AssistantPart[], target: ChatTarget): object[] {
  const ownData = ({ vendor }: AssistantPart): Record<string, unknown> =>
    vendor?.provider === target.provider && vendor.model === target.id && isRecord(vendor.data) ? vendor.data : {};
  const text = textOf(parts);
  const calls = parts
    .filter((part) => part.type === "call")
    .map((call) => ({
      id: call.id,
      type: "function",
      function: {
        name: call.name.replace(/[^\w.-]/g, "_").slice(0, 64) || "unnamed",
        arguments: objectText(call.arguments),
      },
      ...ownData(call),
    }));
  if (text === "" && calls.length === 0) return [];

  const wire: Record<string, unknown> = { role: "assistant", content: text === "" ? null : text };
  for (const part of parts) {
    const { field } = ownData(part);
    if (part.type === "reasoning" && typeof field === "string") wire[field] = part.text;
  }
  if (calls.length > 0) wire.tool_calls = calls;
  return [wire];
}

/** Servers parse the arguments in a history, and would refuse every later request over one bad call. */
function objectText(text: string): string {
  return isRecord(parseJson(text)) ? text : "{}";
}

/** Vendors refuse half of an emoji, which JSON would carry as an escape. */
function wellFormedJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("\\ud")) return text;
  return JSON.stringify(value, (_key, inner: unknown) => (typeof inner === "string" ? inner.toWellFormed() : inner));
}

function cached<Key extends object>(write: (key: Key) => string): (key: Key) => string {
  const texts = new WeakMap<Key, string>();
  return (key) => {
    let text = texts.get(key);
    if (text === undefined) {
      text = write(key);
      texts.set(key, text);
    }
    return text;
  };
}

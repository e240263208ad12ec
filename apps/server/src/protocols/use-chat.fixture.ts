import * as latest from "ai";
import { keys } from "../server.fixture.ts";

/** The usual keys, and that of a customer's browser. */
export const keysWithCustomer = [
  ...keys,
  { name: "ann", key: "ann-key-00001", scope: "acme", user: { id: "ann" }, can: ["chat"] },
];
export const headersOf = (name) => ({
  authorization: `Bearer ${keysWithCustomer.find((key) => key.name === name).key}`,
});

/** Each message as its texts, and the type and state of its other parts. */
export const outline = (messages) =>
  messages.map(({ parts }) =>
    parts.flatMap(({ type, text, state, data }) => {
      if (type === "data-interrupt") return `${data.kind} ${data.closed ? "closed" : "open"}`;
      return type === "step-start" ? [] : (text ?? `${type} ${state}`);
    }),
  );

/** What useChat is made of, without React. */
export function chatOn(
  { url },
  { agent = "support", key = "acme", id = "chat-1", messages = [], sdk = latest, headers, fetch } = {},
) {
  const { AbstractChat, DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses } = sdk;
  const state = {
    status: "ready",
    messages,
    pushMessage: (message) => state.messages.push(structuredClone(message)),
    popMessage: () => state.messages.pop(),
    replaceMessage: (at, message) => state.messages.splice(at, 1, structuredClone(message)),
    snapshot: structuredClone,
  };
  const transport = new DefaultChatTransport({
    api: `${url}/v1/agents/${agent}/chat`,
    headers: { ...headersOf(key), ...headers },
    fetch,
  });
  return new (class extends AbstractChat {})({
    id,
    state,
    transport,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
}

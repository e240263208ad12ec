import * as latest from "ai";
import { bearer } from "../server.fixture.ts";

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
    headers: { ...bearer(key), ...headers },
    fetch,
  });
  return new (class extends AbstractChat {})({
    id,
    state,
    transport,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
}

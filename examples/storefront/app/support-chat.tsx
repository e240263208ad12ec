"use client";
import { Chat, useChat } from "@ai-sdk/react";
import { DefaultChatTransport, type UIMessage } from "ai";
import type { Interrupt, RunStatus } from "belay-agent";
import { followChat } from "belay-agent/client";
import { type ReactNode, useEffect, useState } from "react";
import { belayPath } from "../lib/paths";

type Message = UIMessage<{ status?: RunStatus }, { interrupt: Interrupt & { closed?: true } }>;

/** Every customer's chat has this id. Belay keeps a name apart for each user of each scope. */
const id = "support";
const api = `${belayPath}/v1/agents/support/chat`;

export function SupportChat({ intro }: { intro: string }): ReactNode {
  const [chat] = useState(() => new Chat<Message>({ id, transport: new DefaultChatTransport({ api }) }));
  const { messages, status, error, sendMessage, regenerate } = useChat({ chat });
  // This loads the history, and shows what happens after a request has ended, such as an approved refund.
  useEffect(() => followChat(chat, { server: belayPath, agent: "support" }), [chat]);
  const isBusy = status === "submitted" || status === "streaming";

  function send(form: FormData): void {
    void sendMessage({ text: String(form.get("text")) });
  }

  /** Closing the stream alone would cancel nothing, just as a reload does not. */
  async function stop(): Promise<void> {
    await fetch(`${api}/${id}/stop`, { method: "POST", body: JSON.stringify({ messageId: messages.at(-1)?.id }) });
    await chat.stop();
  }

  return (
    <>
      <p>{intro}</p>
      <div role="log">
        {messages.map((message) => (
          <article key={message.id} className={message.role}>
            <p>{textOf(message)}</p>
          </article>
        ))}
      </div>
      {error && <p role="alert">That did not go through. Regenerate tries again.</p>}
      <form action={send}>
        <input name="text" aria-label="Message" placeholder="Refund $120 of order 1" autoComplete="off" required />
        <button type="submit" disabled={isBusy}>
          Send
        </button>
        <button type="button" disabled={!isBusy} onClick={stop}>
          Stop
        </button>
        <button type="button" disabled={isBusy || messages.length === 0} onClick={() => regenerate()}>
          Regenerate
        </button>
      </form>
    </>
  );
}

function textOf({ parts, metadata }: Message): string {
  const lines = parts.flatMap((part) => {
    if (part.type === "text") return part.text;
    return part.type === "data-interrupt" && !part.data.closed ? "This is waiting for a reviewer." : [];
  });
  return [...lines, ...(metadata?.status === "cancelled" ? ["Stopped."] : [])].join("\n");
}

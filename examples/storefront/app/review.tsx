"use client";
import type { Answer, Interrupt, RunInfo } from "belay-agent";
import { type ReactNode, useEffect, useState } from "react";
import { belayPath } from "../lib/paths";

async function api<Result>(path: string, body?: Answer): Promise<Result> {
  const post = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${belayPath}/v1/${path}`, post);
  const result = await response.json();
  if (!response.ok) throw new Error(result.error.message);
  return result;
}

type Request = Interrupt & Pick<RunInfo, "user" | "title">;

/** The shop's approvals. Belay itself keeps the reviewer to that shop. */
export function Review(): ReactNode {
  const [requests, setRequests] = useState<Request[]>([]);
  const [isOffline, setOffline] = useState(false);

  useEffect(() => {
    async function load(): Promise<void> {
      const { items } = await api<{ items: RunInfo[] }>("runs?status=paused");
      const open = items.flatMap(({ interrupts, user, title }) =>
        interrupts.filter(({ kind }) => kind === "approval").map((one) => ({ ...one, user, title })),
      );
      // New requests go last and answered ones stay, so that no other request slides under the pointer.
      setRequests((shown) => [...shown, ...open.filter(({ id }) => !shown.some((one) => one.id === id))]);
    }
    const refresh = (): Promise<void> =>
      load().then(
        () => setOffline(false),
        () => setOffline(true),
      );
    void refresh();
    const timer = setInterval(refresh, 2000);
    return () => clearInterval(timer);
  }, []);

  return (
    <>
      {requests.length === 0 && <p>Nothing is waiting.</p>}
      {requests.map((request) => (
        <Approval key={request.id} request={request} />
      ))}
      {isOffline && <p role="alert">The server cannot be reached. This page keeps trying.</p>}
    </>
  );
}

function Approval({ request }: { request: Request }): ReactNode {
  const [{ note, isAnswered }, setState] = useState({ note: "Waiting for you.", isAnswered: false });

  async function answer(type: "approve" | "deny"): Promise<void> {
    setState({ note: "Sending.", isAnswered: true });
    await api(`interrupts/${encodeURIComponent(request.id)}/answer`, { type }).then(
      () => setState({ note: type === "approve" ? "Approved." : "Denied.", isAnswered: true }),
      (error: Error) => setState({ note: error.message, isAnswered: false }),
    );
  }

  return (
    <article>
      <p>
        {request.user} wrote: {request.title}
      </p>
      <p>
        <code>
          {request.tool} {JSON.stringify(request.input)}
        </code>
      </p>
      <button type="button" disabled={isAnswered} onClick={() => answer("approve")}>
        Approve
      </button>
      <button type="button" disabled={isAnswered} onClick={() => answer("deny")}>
        Deny
      </button>
      <p role="status">{note}</p>
    </article>
  );
}

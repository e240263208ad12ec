// The tenants of the overload benchmark, and how they call the server.
import { setTimeout as sleep } from "node:timers/promises";

export const tenants = ["quiet", "flood", "bodies", "photos", "history", "odd"];
export const keyOf = (tenant) => `key-of-${tenant}`.padEnd(32, "0");
export const secret = "hunter2-hunter2";

export function request({ url }, tenant, path, { body, method = body && "POST", signal } = {}) {
  const text = typeof body === "object" ? JSON.stringify(body) : body;
  return fetch(url + path, { method, signal, body: text, headers: { authorization: `Bearer ${keyOf(tenant)}` } });
}

export async function call(...args) {
  const response = await request(...args);
  const text = await response.text();
  return { status: response.status, ...JSON.parse(text || "{}"), httpStatus: response.status };
}

export const isOpen = ({ status }) => status === "queued" || status === "running";

/**
 * Pays an invoice as a client does that trusts the server: it gives no idempotency key, sends the request again after
 * a refusal, and follows any run that an answer names.
 */
export async function pay(server, tenant, invoice) {
  const body = { agent: "payer", input: String(invoice) };
  for (; ; await sleep(250)) {
    let run = await call(server, tenant, "/v1/runs?wait=true", { body });
    const runId = run.runId ?? run.error?.runId;
    if (runId === undefined) continue;
    for (; run.httpStatus >= 500 || isOpen(run); await sleep(100))
      run = await call(server, tenant, `/v1/runs/${runId}`);
    if (run.httpStatus !== 404) return run;
  }
}

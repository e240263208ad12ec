import type { Json, Outcome } from "@agent/contracts";
import { identifier, version } from "@agent/interface/host";
import { type CallToolResult, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Access, Run } from "../access/access.ts";
import { eventsOf } from "../http/sse.ts";
import type { Service } from "../service.ts";
import { outcomeText, unfinishedNotice } from "./reply.ts";

const getRun = "belay_get_run";

/**
 * An MCP server that offers each agent as a tool. No tool answers an interrupt, since the caller is a model and not a
 * person.
 */
export function mcpServer(service: Service, access: Access): McpServer {
  const server = new McpServer({ name: "belay", version }, { capabilities: { tools: { listChanged: false } } });
  const guarded = (work: () => Promise<CallToolResult>): Promise<CallToolResult> =>
    service.trackReply(service.whileOpen(access, work)).catch((thrown) => ({
      isError: true,
      content: [{ type: "text", text: service.refusal(thrown, access).error.message }],
    }));
  const inputSchema = z.object({
    input: z.string().describe("What to ask of the agent."),
    session: identifier.optional().describe("An earlier result's, to go on with that conversation."),
  });

  const taken = new Set([getRun]);
  const offered = access.can("run") || access.can("chat") ? access.agents() : [];
  for (const { name, description = `Give a task to the agent "${name}".` } of offered) {
    let toolName = name.replace(/[^\w-]/g, "_").slice(0, 60);
    while (taken.has(toolName)) toolName += "_";
    taken.add(toolName);
    server.registerTool(toolName, { title: name, description, inputSchema }, ({ input, session }, context) =>
      guarded(async () => {
        const run = await access.start({ agent: name, input, session });
        const result = await followed(run, context).catch((error) => unfinished(service, run, error));
        // When an MCP client abandons a request, its run is cancelled. Otherwise the calling model could ask again
        // while the first run went on.
        if (!result && !service.isDraining) await access.cancel(run.id);
        return result ?? { content: [] };
      }),
    );
  }
  if (access.can("read") || access.can("chat")) {
    const description = "Get the result of a run that was waiting for a person, or still going.";
    server.registerTool(
      getRun,
      { description, inputSchema: z.object({ runId: identifier }), annotations: { readOnlyHint: true } },
      ({ runId }, context) =>
        guarded(async () => (await followed(await access.run(runId), context)) ?? { content: [] }),
    );
  }
  return server;
}

/**
 * Waits for the run's result and reports progress, so that a client can tell a long run from a lost one. Gives
 * undefined if the client abandons the request.
 */
async function followed(
  run: Run,
  { mcpReq: { signal, notify, _meta } }: ServerContext,
): Promise<CallToolResult | undefined> {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  for await (const { type, data } of eventsOf(run, undefined, signal)) {
    const message = type === "model.started" ? `step ${data.step}` : type === "tool.started" ? data.tool : undefined;
    if (message !== undefined && progressToken !== undefined)
      await notify({
        method: "notifications/progress",
        params: { progressToken, progress: ++progress, message },
      }).catch(() => {});
  }
  return signal.aborted ? undefined : resultOf(await run.outcome());
}

/** It is no error, since a model answers an error by calling the tool again. */
function unfinished(service: Service, run: Run, error: unknown): CallToolResult {
  if (service.refusal(error).error.runId === undefined) throw error;
  return {
    content: [{ type: "text", text: `${unfinishedNotice(run)} ${getRun} gives it later.` }],
    structuredContent: { runId: run.id, session: run.session, status: "running" },
  };
}

function resultOf(outcome: Outcome<Json>): CallToolResult {
  const { status, session, runId } = outcome;
  const isError = status === "failed" || status === "cancelled";
  return {
    content: [
      { type: "text", text: outcomeText(outcome) },
      { type: "text", text: isError ? `(session: ${session}, run: ${runId})` : `(session: ${session})` },
    ],
    structuredContent: outcome,
    isError,
  };
}

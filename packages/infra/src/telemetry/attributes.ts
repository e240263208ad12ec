import {
  type CallNode,
  type Message,
  type ModelNode,
  type ModelRequest,
  outputText,
  type Part,
  parseJson,
  type RunNode,
  textOf,
} from "@agent/contracts";
import type { Attributes } from "@opentelemetry/api";

// The GenAI conventions are still in development, and ahead of their npm constants, so their names are written out here.

const providers: Record<string, string> = {
  google: "gcp.gemini",
  azure: "azure.ai.openai",
  mistral: "mistral_ai",
  moonshot: "moonshot_ai",
  xai: "x_ai",
};

// The three `about` functions give only attributes that have few distinct values, so that metrics can use them as well
// as spans.

export function aboutRun({ isFlow, agent, status, error }: RunNode): Attributes {
  return {
    "gen_ai.operation.name": isFlow ? "invoke_workflow" : "invoke_agent",
    [isFlow ? "gen_ai.workflow.name" : "gen_ai.agent.name"]: agent,
    "belay.run.status": status,
    ...(error && { "error.type": error.code }),
  };
}

export function aboutModel({ model, modelVersion, error, usage }: ModelNode): Attributes {
  const [provider = "", ...id] = model.split("/");
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": providers[provider] ?? provider,
    "gen_ai.request.model": id.join("/"),
    ...(modelVersion && { "gen_ai.response.model": modelVersion }),
    ...((error || !usage) && { "error.type": error?.code ?? "process_stopped" }),
  };
}

export function aboutCall({ tool, status }: CallNode): Attributes {
  return {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool,
    ...(status === "error" && { "error.type": "tool_error" }),
    ...(status === "unknown" && { "error.type": "unknown_outcome" }),
  };
}

/** A model call's token counts, each with the suffix that names it in both a span's attributes and a metric. */
export function tokensOf({ usage }: ModelNode): [suffix: string, count: number][] {
  return Object.entries({
    input_tokens: usage?.inputTokens,
    output_tokens: usage?.outputTokens,
    "cache_read.input_tokens": usage?.cachedInputTokens,
    "cache_write.input_tokens": usage?.cacheWriteTokens,
    "reasoning.output_tokens": usage?.reasoningTokens,
  }).filter((entry): entry is [string, number] => entry[1] !== undefined);
}

export function runContent({ input, output }: RunNode): Record<string, unknown> {
  const answer = { role: "assistant", parts: [text(outputText(output))], finish_reason: "stop" };
  return {
    "gen_ai.input.messages": [{ role: "user", parts: [text(input)] }],
    "gen_ai.output.messages": output === undefined ? undefined : [answer],
  };
}

export function modelContent(
  node: ModelNode,
  calls: readonly CallNode[],
  request: ModelRequest | undefined,
): Record<string, unknown> {
  const parts = [
    ...(node.reasoning ? [{ type: "reasoning", content: node.reasoning }] : []),
    ...(node.text ? [text(node.text)] : []),
    ...calls.map(({ callId: id, tool: name, input }) => ({ type: "tool_call", id, name, arguments: input })),
  ];
  return {
    "gen_ai.input.messages": request?.messages.map(messageOf),
    "gen_ai.tool.definitions": request?.tools.map(({ inputSchema: parameters, ...tool }) => ({
      type: "function",
      ...tool,
      parameters,
    })),
    "gen_ai.output.messages": node.finish && [{ role: "assistant", parts, finish_reason: finishOf(node, calls) }],
  };
}

export function finishOf({ finish }: ModelNode, calls: readonly CallNode[]): string | undefined {
  return finish === "stop" && calls.length > 0 ? "tool_call" : finish;
}

function messageOf({ role, content }: Message): object {
  return { role, parts: content.map(partOf) };
}

function partOf(part: Part): object {
  if (part.type === "text" || part.type === "reasoning") return { type: part.type, content: part.text };
  if (part.type === "call")
    return { type: "tool_call", id: part.id, name: part.name, arguments: parseJson(part.arguments) ?? part.arguments };
  if (part.type === "result") return { type: "tool_call_response", id: part.callId, response: textOf(part.content) };
  return text(`[${part.mediaType}]`);
}

function text(content: string): object {
  return { type: "text", content };
}

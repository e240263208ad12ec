import type { CallNode, ModelNode, Redactor, RunNode, Segment, TreeNode } from "@agent/contracts";
import {
  type Attributes,
  type Context,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { aboutCall, aboutModel, aboutRun, finishOf, modelContent, runContent, tokensOf } from "./attributes.ts";

/**
 * `parentOf` is called just before the segment's top span starts. Spans hold the content of prompts and results only if
 * there is a `redactor`.
 */
export type Tracing = { tracer: Tracer; parentOf(traceId: string, isFirst: boolean): Context; redactor?: Redactor };

/**
 * Makes the spans of one segment of a run. They come from the journal, with its times, so a process that takes over a
 * run also exports the spans of the one that died.
 */
export function recordSpans(segment: Segment, { tracer, parentOf, redactor }: Tracing): void {
  const { tree, traceId, session, since, startedAt, requests } = segment;

  function within(
    parent: Context,
    name: string,
    node: TreeNode,
    at: string,
    attributes: Attributes,
    fill: (span: Span, inner: Context) => void,
  ): void {
    const kind = node.type === "model" ? SpanKind.CLIENT : SpanKind.INTERNAL;
    const startTime = new Date(at > startedAt ? at : startedAt);
    const span = tracer.startSpan(
      name,
      { kind, startTime, attributes: { ...attributes, "gen_ai.conversation.id": session } },
      parent,
    );
    // An error's message can quote a user or a tool.
    const message = "error" in node ? redactor?.redact(node.error?.message) : undefined;
    if (attributes["error.type"]) span.setStatus({ code: SpanStatusCode.ERROR, message });
    fill(span, trace.setSpan(parent, span));
    span.end(new Date(node.until));
  }

  function addContent(span: Span, content: () => Record<string, unknown>): void {
    if (!redactor || !span.isRecording()) return;
    for (const [name, value] of Object.entries(redactor.redact(content())))
      if (value !== undefined) span.setAttribute(name, typeof value === "string" ? value : JSON.stringify(value));
  }

  function forRun(node: RunNode, parent: Context): void {
    const about = aboutRun(node);
    within(
      parent,
      `${about["gen_ai.operation.name"]} ${node.agent}`,
      node,
      node.at,
      { ...about, "belay.run.id": node.runId },
      (span, inner) => {
        addContent(span, () => runContent(node));
        forNodes(node.nodes, span, inner);
      },
    );
  }

  function forModel(node: ModelNode, calls: CallNode[], parent: Context): void {
    const [about, finish] = [aboutModel(node), finishOf(node, calls)];
    const attributes = {
      ...about,
      ...Object.fromEntries(tokensOf(node).map(([suffix, count]) => [`gen_ai.usage.${suffix}`, count])),
      "gen_ai.agent.name": node.agent,
      "gen_ai.response.finish_reasons": finish ? [finish] : undefined,
      "belay.attempt": node.attempt,
      "belay.purpose": node.purpose,
      "belay.cost_usd": node.usage?.costUsd ?? undefined,
    };
    within(parent, `chat ${about["gen_ai.request.model"]}`, node, node.at, attributes, (span) =>
      addContent(span, () => modelContent(node, calls, requests?.get(node.first)?.())),
    );
  }

  function forCall(node: CallNode, began: string, parent: Context): void {
    const attributes = {
      ...aboutCall(node),
      "gen_ai.tool.type": "function",
      "gen_ai.tool.call.id": node.callId,
      "belay.attempt": node.attempts,
    };
    within(parent, `execute_tool ${node.tool}`, node, began, attributes, (span, inner) => {
      addContent(span, () => ({ "gen_ai.tool.call.arguments": node.input, "gen_ai.tool.call.result": node.output }));
      forNodes(node.nodes, span, inner);
    });
  }

  function forNodes(nodes: readonly TreeNode[], span: Span, parent: Context): void {
    const calls = nodes.filter((node) => node.type === "call");
    for (const node of nodes.filter(({ last }) => last > since)) {
      if (node.type === "run") forRun(node, parent);
      else if (node.type === "model" && !node.unsent) forModel(node, node.finish ? calls : [], parent);
      else if (node.type === "call" && node.startedAt) forCall(node, node.startedAt, parent);
      else if ("nodes" in node) forNodes(node.nodes, span, parent);
      else if (node.type === "compaction")
        span.addEvent(
          "belay.compaction",
          { tokens_before: node.tokensBefore, tokens_after: node.tokensAfter },
          new Date(node.at),
        );
      else if (node.type === "interrupt") {
        const { interrupt, answer, closed = "open" } = node;
        const attributes = {
          id: interrupt.id,
          kind: interrupt.kind,
          tool: interrupt.tool ?? "",
          state: answer?.type ?? closed,
        };
        span.addEvent("belay.interrupt", attributes, new Date(node.until));
      }
    }
  }

  forRun(tree, parentOf(traceId, since === 0));
}

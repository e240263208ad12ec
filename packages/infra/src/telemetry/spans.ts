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

  /** Starts a node's span. A node that began in an earlier segment gets a span from the start of this one. */
  function start(name: string, node: RunNode | ModelNode | CallNode, about: Attributes, parent: Context): Span {
    const kind = node.type === "model" ? SpanKind.CLIENT : SpanKind.INTERNAL;
    const began = (node.type === "call" && node.startedAt) || node.at;
    const startTime = new Date(Math.max(Date.parse(began), Date.parse(startedAt)));
    const attributes = { ...about, "gen_ai.conversation.id": session };
    const span = tracer.startSpan(name, { kind, startTime, attributes }, parent);
    // An error's message can quote a user or a tool, so it counts as content.
    const message = "error" in node ? redactor?.redact(node.error?.message) : undefined;
    if (about["error.type"]) span.setStatus({ code: SpanStatusCode.ERROR, message });
    return span;
  }

  function addContent(span: Span, content: () => Record<string, unknown>): void {
    if (!redactor || !span.isRecording()) return;
    for (const [name, value] of Object.entries(redactor.redact(content())))
      if (value !== undefined) span.setAttribute(name, typeof value === "string" ? value : JSON.stringify(value));
  }

  function forRun(node: RunNode, parent: Context): void {
    const about = aboutRun(node);
    const name = `${about["gen_ai.operation.name"]} ${node.agent}`;
    const span = start(name, node, { ...about, "belay.run.id": node.runId }, parent);
    addContent(span, () => runContent(node));
    forNodes(node.nodes, span, trace.setSpan(parent, span));
    span.end(new Date(node.until));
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
    const span = start(`chat ${about["gen_ai.request.model"]}`, node, attributes, parent);
    addContent(span, () => modelContent(node, calls, requests?.get(node.first)?.()));
    span.end(new Date(node.until));
  }

  function forCall(node: CallNode, parent: Context): void {
    const attributes = {
      ...aboutCall(node),
      "gen_ai.tool.type": "function",
      "gen_ai.tool.call.id": node.callId,
      "belay.attempt": node.attempts,
    };
    const span = start(`execute_tool ${node.tool}`, node, attributes, parent);
    addContent(span, () => ({ "gen_ai.tool.call.arguments": node.input, "gen_ai.tool.call.result": node.output }));
    forNodes(node.nodes, span, trace.setSpan(parent, span));
    span.end(new Date(node.until));
  }

  function forNodes(nodes: readonly TreeNode[], span: Span, parent: Context): void {
    const calls = nodes.filter((node) => node.type === "call");
    for (const node of nodes.filter(({ last }) => last > since)) {
      if (node.type === "run") forRun(node, parent);
      else if (node.type === "model" && !node.unsent) forModel(node, node.finish ? calls : [], parent);
      else if (node.type === "call" && node.startedAt) forCall(node, parent);
      else if ("nodes" in node) forNodes(node.nodes, span, parent);
      else addEvent(span, node);
    }
  }

  forRun(tree, parentOf(traceId, since === 0));
}

/** Notes a compaction or an interrupt as an event of the span. Other nodes add nothing. */
function addEvent(span: Span, node: TreeNode): void {
  if (node.type === "compaction") {
    const attributes = { tokens_before: node.tokensBefore, tokens_after: node.tokensAfter };
    span.addEvent("belay.compaction", attributes, new Date(node.at));
  } else if (node.type === "interrupt") {
    const { id, kind, tool = "" } = node.interrupt;
    const state = node.answer?.type ?? node.closed ?? "open";
    span.addEvent("belay.interrupt", { id, kind, tool, state }, new Date(node.until));
  }
}

import { isRecord, type JsonSchema, type ToolChoice, type ToolSpec } from "@agent/contracts";
import { cached, cachedInContext } from "../cached.ts";
import { record } from "../loose-json.ts";
import { anthropicRules, strictSchema } from "../schemas/strict-schema.ts";
import { shortHash, shortHashOfPieces } from "../wire/cache-key.ts";
import { alternating, splitSystem, type Turn } from "../wire/conversation.ts";
import type { RequestWriter } from "../wire/protocol.ts";
import { bodyText, toolFields, wellFormedJson } from "../wire/request-body.ts";
import type { Target } from "../wire/target.ts";
import { wireName } from "../wire/tool-names.ts";
import { count } from "../wire/usage.ts";
import { blocksOf } from "./anthropic-blocks.ts";

type Side = { role: "user" | "assistant"; blocks: string[] };

/**
 * The protocol requires `max_tokens`. Anthropic counts it against the context window, so the default is well below a
 * model's own maximum.
 */
const defaultMaxTokens = 16_000;

/** Anthropic looks for an earlier cache entry only within this many blocks before a cache mark. */
const lookBack = 20;

export function anthropicWriter(target: Target): RequestWriter {
  const toolsOf = cached((tools: readonly ToolSpec[]) => {
    const texts = tools.map((tool) => wellFormedJson(toolFields(tool, "input_schema")));
    return { texts, hash: shortHash(texts.join()) };
  });
  const schemaOf = cached((output: JsonSchema) => strictSchema(output, anthropicRules));
  // `before` and `after` are the hashes of the conversation up to the start and the end of the turn.
  const write = cachedInContext((turn: Turn, before: string): { blocks: string[]; after?: string } => ({
    blocks: blocksOf(turn, target, before).map(wellFormedJson),
  }));

  return ({ messages, tools, settings, output, stop }, fill) => {
    const { system, rest } = splitSystem(messages);
    const { extraParams = {} } = settings;
    const { texts: toolTexts, hash: toolsHash } = toolsOf(tools);
    let prefix = shortHash(JSON.stringify([toolsHash, system, extraParams.tools, extraParams.system]));
    const sides: Side[] = [];
    for (const turn of alternating(rest)) {
      const written = write(turn, prefix);
      const { blocks } = written;
      written.after ??= shortHashOfPieces(fill(prefix + blocks.join()));
      const role = turn.role === "assistant" ? "assistant" : "user";
      const last = sides.at(-1);
      if (last?.role === role) last.blocks = [...last.blocks, ...blocks];
      else sides.push({ role, blocks });
      prefix = written.after;
    }

    // The cache mark on the system prompt is shared by all sessions. The top-level mark caches up to the end of this
    // conversation.
    const mark = target.cache ? (extraParams.cache_control ?? { type: "ephemeral" }) : undefined;
    if (mark) markPreviousRequest(sides, mark);
    const schema = output && schemaOf(output);
    const fields = {
      model: target.id,
      stream: target.stream,
      max_tokens:
        settings.maxOutputTokens ??
        target.quirks.maxOutputTokens ??
        defaultMaxTokens + count(record(extraParams.thinking).budget_tokens),
      system: system ? [{ type: "text", text: system, cache_control: mark }] : undefined,
      cache_control: mark,
      temperature: settings.temperature,
      tool_choice: choiceOf(settings.toolChoice),
      output_config: schema && { format: { type: "json_schema", schema } },
      stop_sequences: stop,
    };
    const history = sides.map(({ role, blocks }) => `{"role":"${role}","content":[${blocks.join(",")}]}`);
    return { body: bodyText(fields, extraParams, { tools: toolTexts, messages: history }), prefix };
  };
}

/**
 * Puts a cache mark where the previous request ended, if so many blocks have been added since (as by many parallel
 * calls) that Anthropic would not find that request's cache entry.
 */
function markPreviousRequest(sides: Side[], mark: unknown): void {
  const previous = sides.at(-3);
  const added = sides.slice(-2).reduce((sum, { blocks }) => sum + blocks.length, 0);
  if (previous?.role !== "user" || added < lookBack) return;
  const marked = `${previous.blocks.at(-1)?.slice(0, -1)},"cache_control":${JSON.stringify(mark)}}`;
  previous.blocks = [...previous.blocks.slice(0, -1), marked];
}

function choiceOf(choice: ToolChoice | undefined): object | undefined {
  if (isRecord(choice)) return { type: "tool", name: wireName(choice.name) };
  return choice && { type: choice === "required" ? "any" : choice };
}

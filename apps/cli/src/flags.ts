import { type Json, messageOf, type User } from "@agent/contracts";
import { ageMs, check, parseExact, userSchema } from "@agent/interface/host";
import { type Command, InvalidArgumentError } from "commander";

// Flags that several commands share, and the readers of their values.

export function withModel(command: Command): Command {
  return command.option("--model <model>", "provider/id, local or auto, in place of the config's");
}

export function withAnswerFlags(command: Command): Command {
  return withModel(command).option("--by <name>", "who answers (default: your user name)");
}

export function withLimit(command: Command): Command {
  return command.option(
    "--limit <name=N>",
    "steps, modelCalls, tokens, costUsd, durationMs, corrections, repeats or depth; can be repeated",
    limit,
  );
}

export function withRunFlags(command: Command): Command {
  return withLimit(withModel(command))
    .option("--agent <name>", "default: the config's first")
    .option("--session <id>", "continue this conversation")
    .option("--scope <id>", "the tenant that the session belongs to")
    .option("--user <id|json>", `who the run is for: an id, or JSON such as '{"id":"ann","roles":["staff"]}'`, user)
    .option("--tools <names>", "the only tools that a run may use, with commas between them", names)
    .option("--data <json>", "given to the instructions and the tools", json);
}

export function withListFlags(command: Command): Command {
  return withPaging(
    command
      .option("--session <id>", "only this session's")
      .option("--scope <id>", "only this scope's")
      .option("--user <id>", "only this user's"),
  );
}

export function withPaging(command: Command): Command {
  return command
    .option("--max <count>", "how many to list", count, 100)
    .option("--after <id>", "go on from the last one of an earlier list");
}

/** Parses one `--limit name=N`. The runtime validates the name and the number. */
function limit(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Write it as in --limit steps=20.");
  return { ...earlier, [name]: value };
}

/** Parses names with commas between them. A flag that is repeated adds to its earlier names. */
export function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];
}

export function count(text: string): number {
  if (/^([1-9]\d{0,3}|10000)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from 1 to 10000.");
}

export function json(text: string): Json {
  try {
    return parseExact(text);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}. Write JSON, as in '{"orderId":7}'.`);
  }
}

/** Parses a user, given as JSON or by an id alone. */
export function user(text: string): User {
  const given = text.trimStart().startsWith("{") ? json(text) : { id: text };
  try {
    return check(userSchema, given, "The user");
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

/** Parses an age such as `30d` into milliseconds. */
export function age(text: string): number {
  const ms = ageMs(text);
  if (ms === undefined) throw new InvalidArgumentError("Write it as in 30d, with s, m, h, d or w.");
  return ms;
}

export function share(text: string): number {
  if (/^(0?\.\d+|0|1(\.0*)?)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 1, as in 0.2.");
}

export function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(text);
}

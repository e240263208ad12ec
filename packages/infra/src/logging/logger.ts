import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { BelayError, ignoreRejection, type Logger, messageOf, type Secrets } from "@agent/contracts";
import { redact } from "../secrets/redact.ts";

export const logLevels = ["debug", "info", "warn", "error", "silent"] as const;

export type LogOptions = {
  /** The least severe level that is logged. Default: `info`. */
  level?: (typeof logLevels)[number];
  /** `stderr` (the default), `stdout`, or a file to append to. */
  destination?: string;
};

/** A logger that writes JSON lines through pino. It writes each line at once, so that a crash loses none. */
export async function pinoLogger(options: LogOptions): Promise<{ logger: Logger; close(): void }> {
  const { level = "info", destination = "stderr" } = options;
  const { pino } = await import("pino");
  const standard = destination === "stderr" ? process.stderr : destination === "stdout" ? process.stdout : undefined;
  let file = standard ? undefined : openLogFile(destination);
  const logger = pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    standard ?? { write: (line) => file !== undefined && writeSync(file, line) },
  );
  return {
    logger,
    close() {
      if (file !== undefined) closeSync(file);
      file = undefined;
    },
  };
}

/** Redacts every record, and keeps a logger that throws or rejects from breaking a run. */
export function safeLogger(logger: Logger, secrets: Secrets): Logger {
  const at =
    (level: keyof Logger): Logger["info"] =>
    (fields, message) => {
      try {
        const clean = redact(secrets.scrub(fields)) as typeof fields;
        ignoreRejection(logger[level](clean, redact(secrets.scrub(message)) as string));
      } catch {
        // The logger itself has failed, so there is nowhere to report the error.
      }
    };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

function openLogFile(path: string): number {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return openSync(path, "a", 0o600);
  } catch (cause) {
    const message = `Cannot write logs to ${path} (${messageOf(cause)}). Set log.destination to a file that you may write to.`;
    throw new BelayError("invalid_config", message, { cause });
  }
}

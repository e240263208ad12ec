type Log = (fields: Record<string, unknown>, message: string) => void;

/** The part of pino's interface that Belay uses. */
export interface Logger {
  debug: Log;
  info: Log;
  warn: Log;
  error: Log;
}

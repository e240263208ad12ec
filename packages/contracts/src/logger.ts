type Log = (fields: Record<string, unknown>, message: string) => void;

/** The part of pino's interface that Belay uses. */
export interface Logger {
  /** Logs detail that helps in tracing a problem. */
  debug: Log;
  /** Logs an ordinary event. */
  info: Log;
  /** Logs a problem that Belay could go on after. */
  warn: Log;
  /** Logs a failure. */
  error: Log;
}

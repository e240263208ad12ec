/** Makes the ids that Belay stores. Each call gives a new one. */
export interface Ids {
  run(): string;
  session(): string;
  interrupt(): string;
  /** Nine letters and digits, the one form that every vendor accepts. It need only be unique in its session. */
  call(): string;
  /** 32 hexadecimal digits, as OpenTelemetry has them. */
  trace(): string;
}

/** What `expand` asks of its caller. */
export type Variables = {
  /** A variable's value, or undefined if it is not set. */
  get(name: string): string | undefined;
  /** Gives a stand-in for a variable that is needed and has no value, or throws. `hint` is the text after `:?`. */
  missing(name: string, hint?: string): string;
  /** The error for a reference that has no closing brace. */
  unclosed(name: string): Error;
};

/** A reference whose closing brace is still to come. */
type Open = {
  name: string;
  /** The text before it. */
  before: string;
  /** Whether the references inside it are filled in. They are not in an escape, or in a default that is not needed. */
  isLive: boolean;
  /** Its value, given the text between its operator and its closing brace. */
  value(inner: string): string;
};

/** Matches the start of a reference up to its operator or its closing brace, any other `${` or `$${`, or a closing brace. */
const token = /\$(\$?)\{([A-Za-z_]\w*)(\}|:?[-?+])|\$?\$\{|\}/g;

/**
 * Fills in `${NAME}`, `${NAME:-default}`, `${NAME:?hint}` and `${NAME:+instead}` as a shell does, nested to any depth.
 * Without the colon, an empty value counts as set. `$${` stands for `${`. A variable's value is never expanded again.
 */
export function expand(text: string, variables: Variables): string {
  const open: Open[] = [];
  let result = "";
  let at = 0;
  for (const { 0: whole, 1: escaped, 2: name, 3: operator = "", index } of text.matchAll(token)) {
    result += text.slice(at, index);
    at = index + whole.length;
    const isLive = open.at(-1)?.isLive ?? true;
    if (whole === "}") {
      const closed = open.pop();
      result = closed ? closed.before + closed.value(result) : result + whole;
    } else if (name === undefined || escaped || !isLive) {
      // This stays text, but inside a reference its closing brace must not be taken for that reference's.
      const written = isLive ? whole.replace("$$", "$") : whole;
      const opens = operator !== "}" && (name !== undefined || open.length > 0);
      if (opens)
        open.push({ name: name ?? "", before: result, isLive: false, value: (inner) => `${written}${inner}}` });
      result = opens ? "" : result + written;
    } else if (operator === "}") {
      result += variables.get(name) || variables.missing(name);
    } else {
      open.push({ name, before: result, ...meaningOf(name, operator, variables) });
      result = "";
    }
  }
  if (open[0]) throw variables.unclosed(open[0].name);
  return result + text.slice(at);
}

function meaningOf(name: string, operator: string, variables: Variables): Pick<Open, "isLive" | "value"> {
  const own = variables.get(name);
  const isSet = own !== undefined && (own !== "" || !operator.startsWith(":"));
  if (operator.endsWith("+")) return { isLive: isSet, value: (instead) => (isSet ? instead : "") };
  if (isSet) return { isLive: false, value: () => own };
  // A hint is shown in an error, so no variable's value is put into it.
  if (operator.endsWith("?")) return { isLive: false, value: (hint) => variables.missing(name, hint) };
  return { isLive: true, value: (fallback) => fallback };
}

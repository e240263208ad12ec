import type { MathNode } from "mathjs";
import { Arithmetic, type Value, workingDigits } from "./arithmetic.ts";
import { functionsOf } from "./functions.ts";
import { digitsOf, isRatio, ratio, toDecimal } from "./ratio.ts";

const shownDigits = 20;
/** Fewer digits are shown with a unit, because mathjs holds the factors between units as doubles. */
const shownUnitDigits = 14;
const maxDepth = 50;
/**
 * A limit on the digits of all intermediate results together. Each step is quick, but hundreds of large ones would
 * block the process.
 */
const maxDigitsInAll = 100_000;

/**
 * Loads mathjs, and gives a function from an expression to its result, which throws for what it cannot work out.
 * mathjs parses but never evaluates: a name means only what `functionsOf` or the table of units says.
 */
export async function loadEvaluator(): Promise<(expression: string) => string> {
  const { all, create } = await import("mathjs");
  const math = create(all ?? {}, { number: "BigNumber", precision: workingDigits });
  const ops = new Arithmetic(math);
  const functions = functionsOf(ops);
  let digitsSoFar = 0;
  const isPercentage = (node?: MathNode): boolean => math.isOperatorNode(node) && node.op === ("'" as string);

  function call(name: string, nodes: MathNode[]): Value {
    const known = functions.get(name);
    if (!known) throw new RangeError(`there is no function "${name}"`);
    if (nodes.length < known.least || nodes.length > known.most) {
      throw new RangeError(`${name} does not take ${nodes.length} argument(s)`);
    }
    return known.apply(...nodes.map(evaluate));
  }

  function named(name: string): Value {
    if (/^(pi|tau|e)$/i.test(name)) {
      if (name.toLowerCase() === "e") return math.bignumber(1).exp();
      const pi = math.bignumber(-1).acos();
      return name.toLowerCase() === "pi" ? pi : pi.times(2);
    }
    if (math.Unit.isValuelessUnit(name)) return math.unit(name);
    throw new RangeError(`"${name}" is not a constant or a unit, and there are no variables`);
  }

  function unbounded(node: MathNode): Value {
    if (math.isConstantNode(node) && math.isBigNumber(node.value)) return ops.literal(node.value);
    if (math.isParenthesisNode(node)) return evaluate(node.content);
    if (math.isSymbolNode(node)) return named(node.name);
    if (math.isFunctionNode(node) && math.isSymbolNode(node.fn)) return call(node.fn.name, node.args);
    if (!math.isOperatorNode(node)) throw new RangeError("only numbers, operators, functions and units are allowed");
    const [left, right] = node.args;
    if (left && isPercentage(node)) return ops.divide(evaluate(left), ratio(100n));
    if (left && right && isPercentage(right) && !isPercentage(left) && (node.op === "+" || node.op === "-")) {
      const share = node.op === "+" ? evaluate(right) : ops.negate(evaluate(right));
      return ops.multiply(evaluate(left), ops.add(ratio(1n), share));
    }
    return call(node.fn, node.args);
  }

  function evaluate(node: MathNode): Value {
    const value = unbounded(node);
    digitsSoFar += isRatio(value) ? digitsOf(value) : 0;
    if (digitsSoFar > maxDigitsInAll) throw new RangeError("it has too many very large numbers for one expression");
    return ops.bounded(value);
  }

  function show(value: Value): string {
    if (math.isUnit(value)) {
      const text = value.format({ precision: shownUnitDigits, lowerExp: -7, upperExp: shownUnitDigits });
      return `≈ ${text} (rounded to ${shownUnitDigits} digits)`;
    }
    const decimal = isRatio(value) ? toDecimal(value) : undefined;
    if (decimal !== undefined && isRatio(value) && (value.bottom === 1n || decimal.length <= 100)) return decimal;
    const fraction = isRatio(value) && digitsOf(value) <= shownDigits ? `; exactly ${value.top}/${value.bottom}` : "";
    return `≈ ${ops.rounded(value).toSignificantDigits(shownDigits)} (rounded to ${shownDigits} digits${fraction})`;
  }

  return (expression) => {
    digitsSoFar = 0;
    return show(evaluate(math.parse(forParser(expression))));
  };
}

/** Rewrites an expression for the mathjs parser. Throws for characters and sizes that are unsafe to parse. */
function forParser(expression: string): string {
  const text = expression
    .replace(/\s+/g, " ")
    .replace(/\*\*|[×÷−π]/g, (sign) => ({ "×": "*", "÷": "/", "−": "-", π: " pi " })[sign] ?? "^");
  const [illegal] = /[^\w .+\-*/^%!(),]/u.exec(text) ?? [];
  if (illegal) throw new RangeError(`"${illegal}" is not allowed`);
  // A number with a seven-digit exponent would silently become zero or infinity.
  if (/[\d.]e[+-]?\d{7}/i.test(text.replace(/\b0x\w+/g, ""))) throw new RangeError("an exponent is too large");
  let depth = 0;
  for (const character of text) {
    if (character === "(" && ++depth > maxDepth) {
      throw new RangeError(`parentheses are nested more than ${maxDepth} deep`);
    }
    if (character === ")") depth--;
  }
  // The parser tells a percentage from a remainder by backtracking, which takes exponential time, and reads
  // "10% - 5" as a remainder. So it never sees "%": a percentage borrows the postfix operator "'".
  return text
    .replace(/% ?of\b/g, "' *")
    .replace(/%(?= ?[\w.(])|(?<= )%(?= ?-[\d(])/g, " mod ")
    .replaceAll("%", "'");
}

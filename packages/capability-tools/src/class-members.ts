import { isTypoOf } from "@agent/contracts/options";

// A tool that is a class has members of its own, so an unknown name cannot simply be refused. But a member that was
// meant as a safeguard would be ignored, and the tool would run without it. So whatever may have been meant as one is
// refused. The author can always mark a member as private instead.

/** The words by which people and other libraries name each safeguard. They are matched against `wordsOf` a name. */
const safeguardWords = {
  approvalTimeoutMs: /approv.*time ?out/,
  needsApproval:
    /ap+rov|confirm|consent|permission|authori[sz]e|guard|human|hitl|interrupt|sign ?off|danger|destructive|risk|sensitive|^(needs?|requires?|must|ask)\b|\breview(ed)?$/,
  timeoutMs: /time ?(out|limit)|deadline|max (duration|time)/,
  key: /dedup|idempotency/,
  effect: /effects?\b|read ?only|idempoten|mutat(es|ing)|annotations/,
  reconcile: /reconcil/,
  settleMs: /\bsettle\b/,
  untrusted: /trust|\btaint/,
};

const inputWords = /input|schema|param|\barg(s|uments?)?\b|^validat(e|or)$/;

/** What is wrong with the first member of `instance` that is no option, but may have been meant as one. */
export function misnamedMember(instance: object, optionNames: string[]): string | undefined {
  for (let holder = instance; Object.getPrototypeOf(holder) !== null; holder = Object.getPrototypeOf(holder)) {
    // The descriptors are read, so that no getter runs.
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (optionNames.includes(name) || name.startsWith("_")) continue;
      const meant = safeguardLike(name) ?? (!("input" in instance) && isLikeInput(name, value) ? "input" : undefined);
      // A switch that is on may be a safeguard under a name that nobody has thought of.
      if (!meant && value !== true) continue;
      const option = meant ? `"${meant}"` : `one of ${optionNames.join(", ")}`;
      return `it has no option "${name}". Write ${option}, or start the name with _ or # if it is no option`;
    }
  }
  return undefined;
}

function safeguardLike(name: string): string | undefined {
  // Every short word is within two letters of "key".
  const isLike = (option: string, words: RegExp): boolean =>
    words.test(wordsOf(name)) || (option !== "key" && isTypoOf(name, option));
  return Object.entries(safeguardWords).find(([option, words]) => isLike(option, words))?.[0];
}

function isLikeInput(name: string, value: unknown): boolean {
  const isSchema = "~standard" in Object(value) || Object.hasOwn(Object(value), "properties");
  return isSchema || inputWords.test(wordsOf(name));
}

/** Both `requiresApproval` and `REQUIRES_APPROVAL` give "requires approval". */
function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|[-_]/g, " ").toLowerCase();
}

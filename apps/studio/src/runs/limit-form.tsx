import type { Limits } from "@agent/contracts";
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { address, post } from "../api/client.ts";
import { useAction } from "../api/use-action.ts";
import { Problem } from "../ui/states.tsx";

const words: Partial<Record<keyof Limits, string>> = {
  modelCalls: "model calls",
  costUsd: "cost, in US dollars",
  durationMs: "time, in milliseconds",
};

type Props = { runId: string; name: keyof Limits; value: number };

/** Resumes a run with a higher limit than the `value` that it has reached. */
export function LimitForm({ runId, name, value }: Props): JSX.Element {
  const [text, setText] = useState(String(value * 2));
  const action = useAction();
  const id = useId();
  const submit = (event: Event): void => {
    event.preventDefault();
    if (Number(text) <= value) {
      action.setError(`The run has reached ${value}. Give a higher limit.`);
      return;
    }
    action.start(() => post(address(["runs", runId, "resume"]), { limits: { [name]: Number(text) } }));
  };
  return (
    <form class="controls limit-form" onSubmit={submit}>
      <div class="field">
        <label for={id}>New limit on {words[name] ?? name}</label>
        <input
          id={id}
          type="number"
          step={name === "costUsd" ? "any" : 1}
          required
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </div>
      <button type="submit" class="primary" aria-disabled={action.isBusy}>
        Resume with this limit
      </button>
      <Problem message={action.error} />
    </form>
  );
}

import { type ModelRequest, nodesIn, type RunNode, textOf } from "@agent/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address, get } from "../../api/client.ts";
import { useAction } from "../../api/use-action.ts";
import { go, link } from "../../shell/route.ts";
import { useCan } from "../../shell/studio.ts";
import { FormDialog } from "../../ui/form-dialog.tsx";
import { stepsOf } from "../../waterfall/rows.ts";
import { startFork } from "./start-fork.ts";

/** The step at which to fork. `run` is the top-level run or one of its children. */
export type ForkPoint = { run: RunNode; step: number };

type Props = { rootId: string; from: ForkPoint; onClose(): void };

export function ForkDialog({ rootId, from, onClose }: Props): JSX.Element {
  const { run } = from;
  const [at, setAt] = useState(from.step);
  const [input, setInput] = useState("");
  const [model, setModel] = useState("");
  const [instructions, setInstructions] = useState("");
  const isAdmin = useCan("admin");
  const action = useAction();
  const child = run.runId === rootId ? undefined : run.runId;
  const takesInput = at === 1 || !run.isFlow;
  const models = new Set([...nodesIn(run)].flatMap((node) => (node.type === "versions" ? node.models : [])));
  const copyInstructions = async (): Promise<void> => {
    const { messages } = await get<ModelRequest>(address(["runs", rootId, "steps", at, "request"], { child }));
    setInstructions(textOf(messages.find(({ role }) => role === "system")?.content ?? []));
  };
  const submit = (): void => {
    action.start(async () => {
      const fork = await startFork(rootId, {
        at,
        child,
        input: takesInput && input.trim() ? input : undefined,
        model: model.trim() || undefined,
        instructions: instructions.trim() || undefined,
      });
      go(link("runs", fork.runId));
    });
  };
  return (
    <FormDialog
      title={`Fork ${run.agent}${child ? " by itself" : ""}`}
      verb="Start the fork"
      action={action}
      onSubmit={submit}
      onClose={onClose}
    >
      <p class="muted">
        A fork keeps the steps before the one you choose, and goes on from there in a new session, under today's code.
        It runs real tools, and asks before every call that is not a read.
      </p>
      <div class="field">
        <label for="fork-step">From step</label>
        <select id="fork-step" value={at} onChange={(event) => setAt(Number(event.currentTarget.value))}>
          {stepsOf(run).map((step) => (
            <option key={step}>{step}</option>
          ))}
        </select>
      </div>
      {takesInput && (
        <div class="field">
          <label for="fork-input">{at === 1 ? "Another input" : "A message after the kept steps"} (optional)</label>
          <textarea id="fork-input" rows={2} value={input} onInput={(event) => setInput(event.currentTarget.value)} />
        </div>
      )}
      {isAdmin ? (
        <div class="field">
          <label for="fork-model">Another model (optional)</label>
          <input
            id="fork-model"
            list="fork-models"
            placeholder="provider/id"
            spellcheck={false}
            autocapitalize="off"
            value={model}
            onInput={(event) => setModel(event.currentTarget.value)}
          />
          <datalist id="fork-models">
            {[...models].map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </div>
      ) : (
        <p class="muted small">
          To change the model or the prompt, use a key with the <code>admin</code> permission.
        </p>
      )}
      {isAdmin && !run.isFlow && (
        <div class="field">
          <label for="fork-prompt">Another prompt, in place of the instructions (optional)</label>
          <textarea
            id="fork-prompt"
            rows={3}
            value={instructions}
            onInput={(event) => setInstructions(event.currentTarget.value)}
          />
          <button
            type="button"
            class="link"
            aria-disabled={instructions !== ""}
            onClick={() => instructions === "" && action.start(copyInstructions)}
          >
            Start from the one that it had
          </button>
        </div>
      )}
    </FormDialog>
  );
}

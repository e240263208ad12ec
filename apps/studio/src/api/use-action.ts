import { useRef, useState } from "preact/hooks";
import { asApiError } from "./client.ts";

export type Action = {
  isBusy: boolean;
  error?: string;
  /** Does nothing while earlier work is under way. What `work` throws becomes `error`. */
  start(work: () => Promise<void>): void;
  setError(message: string | undefined): void;
};

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  // A ref and not state, because state would not be updated in time to stop a second click.
  const isStarted = useRef(false);
  const start = (work: () => Promise<void>): void => {
    if (isStarted.current) return;
    isStarted.current = true;
    setBusy(true);
    setError(undefined);
    void work()
      .catch((thrown) => setError(asApiError(thrown).message))
      .finally(() => {
        isStarted.current = false;
        setBusy(false);
      });
  };
  return { isBusy, error, start, setError };
}

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { channel } from "../api/channel.ts";

/** Messages to show briefly, about something that is about to disappear from the page. */
export const toasts = channel<string>();

export function Toast(): JSX.Element {
  const [shown, setShown] = useState<{ text: string }>();
  useEffect(() => toasts.listen((text) => setShown({ text })), []);
  useEffect(() => {
    const timer = setTimeout(() => setShown(undefined), 6000);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div class="toast" role="status">
      {shown && <p>{shown.text}</p>}
    </div>
  );
}

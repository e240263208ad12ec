import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { channel } from "../api/channel.ts";

/** Word of something whose own place on the page is about to go. */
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

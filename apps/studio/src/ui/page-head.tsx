import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";

type Props = { title: string; about?: ComponentChildren; children?: ComponentChildren };

/** A page's heading, which also sets the browser tab's title. `children` are the page's controls. */
export function PageHead({ title, about, children }: Props): JSX.Element {
  useEffect(() => {
    document.title = `${title} · Belay Studio`;
  }, [title]);
  return (
    <div class="page-head">
      <div class="page-title">
        <h1 dir="auto">{title}</h1>
        {about && <div class="about">{about}</div>}
      </div>
      {children && <div class="controls">{children}</div>}
    </div>
  );
}

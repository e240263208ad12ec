import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { counted, duration } from "../text/format.ts";
import { brief } from "../text/prose.tsx";
import { Icon } from "../ui/icon.tsx";
import { nameOf, remarkOn } from "./labels.ts";
import type { Row } from "./rows.ts";
import { type Span, spanOf, timelineOf, totalMs } from "./timeline.ts";

/** `onOpen` follows a click or Enter, and not a move by the arrow keys. */
type Props = { rows: Row[]; chosen?: string; onChoose(key: string): void; onOpen(): void };

export function Waterfall({ rows, chosen, onChoose, onOpen }: Props): JSX.Element {
  const [closed, setClosed] = useState<readonly string[]>([]);
  const list = useRef<HTMLDivElement>(null);
  // An address can name a row far down the page.
  useEffect(() => {
    list.current?.querySelector('[aria-selected="true"]:not(:first-child)')?.scrollIntoView({ block: "nearest" });
  }, []);
  const now = Date.now();
  const timeline = timelineOf(rows, now);
  const shown = rows.filter(({ key }) => !closed.some((above) => key.startsWith(`${above}.`)));
  const toggle = (key: string): void =>
    setClosed(closed.includes(key) ? closed.filter((one) => one !== key) : [...closed, key]);
  const box = ({ from, to }: Span): JSX.CSSProperties => ({
    left: `${timeline.place(from) * 100}%`,
    width: `${(timeline.place(to) - timeline.place(from)) * 100}%`,
  });

  const onKeyDown = (event: KeyboardEvent, { key, parent, hasRows }: Row, at: number): void => {
    const moveTo = (place: number): void => (list.current?.children[place] as HTMLElement | undefined)?.focus();
    const isOpen = hasRows && !closed.includes(key);
    const act = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      Home: () => moveTo(0),
      End: () => moveTo(shown.length - 1),
      ArrowRight: () => (isOpen ? moveTo(at + 1) : hasRows && toggle(key)),
      ArrowLeft: () => (isOpen ? toggle(key) : moveTo(shown.findIndex((row) => row.key === parent))),
      Enter: onOpen,
    }[event.key];
    if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  };
  const onClick = (event: MouseEvent, { key, hasRows }: Row): void => {
    onChoose(key);
    if (hasRows && (event.target as Element).closest(".twist")) toggle(key);
    else requestAnimationFrame(onOpen);
  };

  return (
    <section class="card waterfall" aria-labelledby="waterfall-title">
      <div class="span axis">
        <h2 id="waterfall-title">Waterfall</h2>
        <div class="ticks" aria-hidden="true">
          {[0, 0.5, 1].map((place) => (
            <span key={place}>{place === 0 ? "0" : duration(timeline.timeAt(place) - timeline.from)}</span>
          ))}
        </div>
      </div>
      <div ref={list} role="tree" aria-labelledby="waterfall-title">
        {shown.map((row, at) => {
          const { key, depth, node, hasRows } = row;
          const span = spanOf(row, now);
          const remark = remarkOn(row);
          return (
            <div
              key={key}
              class={`span span-${node.type}${remark?.isBad ? " bad" : ""}`}
              role="treeitem"
              aria-level={depth + 1}
              aria-expanded={hasRows ? !closed.includes(key) : undefined}
              aria-selected={key === chosen}
              tabIndex={key === chosen ? 0 : -1}
              onFocus={() => onChoose(key)}
              onClick={(event) => onClick(event, row)}
              onKeyDown={(event) => onKeyDown(event, row, at)}
            >
              <div class="span-name" style={{ "--depth": Math.min(depth, 12) }}>
                <span class="twist">{hasRows && <Icon name="chevron" />}</span>
                <Icon name={node.type} />
                <span class="one-line">{brief(nameOf(node))}</span>{" "}
                {remark && <span class="remark one-line">{brief(remark.text)}</span>}
              </div>
              <div class="track">
                {timeline.folds.map((fold) => (
                  <span key={fold.from} class="fold" style={box(fold)} />
                ))}
                <span class="length" style={box(span)} />
              </div>
              <span class="took">{span.to > span.from && duration(span.to - span.from)}</span>
            </div>
          );
        })}
      </div>
      {timeline.folds.length > 0 && (
        <p class="fold-note muted small">
          Hatched: {counted(timeline.folds.length, "wait")}, {duration(totalMs(timeline.folds))} in all, not drawn to
          scale.
        </p>
      )}
    </section>
  );
}

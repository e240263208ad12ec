import type { Stats } from "@agent/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

type Period = Stats["periods"][number];

/** `tone` names a colour in the style sheet. A period with nothing to measure has no value. */
export type Series = { name: string; tone: string; of(period: Period): number | undefined };

type Props = {
  title: string;
  periods: Period[];
  series: Series[];
  /** Set if each series includes those before it, as percentiles do. Otherwise the series are stacked. */
  isNested?: boolean;
  format(value: number): string;
};

/** Bars over time. Pointing at a period, or moving to it with the arrow keys, reads out its values. */
export function Chart({ title, periods, series, isNested, format }: Props): JSX.Element {
  const [pointed, setPointed] = useState<number>();
  const heightsOf = (period: Period): number[] =>
    series.map(({ of }, at) => (of(period) ?? 0) - (isNested ? (series[at - 1]?.of(period) ?? 0) : 0));
  const most = Math.max(0, ...periods.map((period) => heightsOf(period).reduce((sum, height) => sum + height, 0)));
  const top = roundedUp(most);
  const last = periods.length - 1;
  const at = Math.min(pointed ?? last, last);
  const current = periods[at];
  const values = series.map(({ of }) => {
    const value = current && of(current);
    return value === undefined ? "–" : format(value);
  });
  const since = current ? `From ${startOf(current)}` : "";
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: last }[
      event.key
    ];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    setPointed(Math.max(0, Math.min(last, to)));
  };
  return (
    <section class="card chart" aria-label={title}>
      <h2>{title}</h2>
      <p class="about legend">
        <span>{since}</span>
        {series.map(({ name, tone }, place) => (
          <span key={name}>
            <i class={`tone-${tone}`} /> {name} <b>{values[place]}</b>
          </span>
        ))}
      </p>
      <div class="scale" aria-hidden="true">
        <span>{most > 0 && format(top)}</span>
        <span>{most > 0 && format(top / 2)}</span>
        <span>0</span>
      </div>
      <div
        class="bars"
        role="slider"
        tabIndex={0}
        aria-label={`${title}, by period`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={at}
        aria-valuetext={`${since}: ${series.map(({ name }, place) => `${name} ${values[place]}`).join(", ")}`}
        onKeyDown={onKeyDown}
      >
        {periods.map((period, place) => (
          <div key={place} class={place === at ? "pointed" : undefined} onPointerEnter={() => setPointed(place)}>
            {heightsOf(period).map(
              (height, one) =>
                height > 0 && (
                  <i key={one} class={`tone-${series[one]?.tone}`} style={{ height: `${(height / top) * 100}%` }} />
                ),
            )}
          </div>
        ))}
      </div>
      <div class="ticks" aria-hidden="true">
        <span>{periods[0] && startOf(periods[0])}</span>
        <span>now</span>
      </div>
    </section>
  );
}

function startOf({ from }: Period): string {
  const parts = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  return new Date(from).toLocaleString(undefined, parts);
}

/** Rounds up to a round number whose half is round too, for the labels of the axis. */
function roundedUp(value: number): number {
  if (value <= 0) return 1;
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([2, 4, 6, 8].find((factor) => factor * unit >= value) ?? 10);
}

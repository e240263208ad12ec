import type { JSX } from "preact";

const paths = {
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  runs: "M4 6h9M8 12h9M12 18h8",
  stats: "M5 20v-8M12 20V4M19 20v-11",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4A7 7 0 0 0 20 14.5z",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  plus: "M12 5v14M5 12h14",
  check: "M5 13l4 4L19 7",
  alert: "M12 4l9 16H3zM12 10v4M12 17v.1",
  key: "M8 12a4 4 0 1 0 0 8a4 4 0 0 0 0-8M11 13l9-9M16 8l3 3",
  chevron: "M9 6l6 6-6 6",
  fork: "M7 4v16M7 15c0-5 10-2 10-8V4",
  run: "M5 8h14v11H5zM12 4v4M9.5 13v1M14.5 13v1",
  step: "M12 8a4 4 0 1 0 0 8a4 4 0 0 0 0-8",
  model: "M12 3l2.3 6.7L21 12l-6.7 2.3L12 21l-2.3-6.7L3 12l6.7-2.3z",
  call: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  interrupt: "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M5 21c0-7 14-7 14 0",
  compaction: "M4 12h16M8 4l4 4 4-4M8 20l4-4 4 4",
  note: "M6 8h12M6 12h12M6 16h7",
};

export type IconName = keyof typeof paths;

/** A decorative icon. Screen readers skip it, since the words beside it say the same. */
export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

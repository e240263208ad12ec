import type { Interrupt } from "@agent/contracts";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { InterruptCard } from "./interrupt-card.tsx";

/** A card for each interrupt that is or has been among the `open` ones. One that ends keeps its place. */
export function InterruptCards({ open }: { open: readonly Interrupt[] }): JSX.Element {
  const [seen] = useState(() => new Map<string, Interrupt>());
  for (const interrupt of open) seen.set(interrupt.id, interrupt);
  const openIds = new Set(open.map(({ id }) => id));
  return (
    <>
      {[...seen].map(([id, interrupt]) => (
        <InterruptCard key={id} interrupt={interrupt} isClosed={!openIds.has(id)} />
      ))}
    </>
  );
}

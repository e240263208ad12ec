import type { ContentPart } from "@agent/contracts";

// The texts that take the place of an attachment.

export const budgetNoteStart = "[Left out to keep the request small:";

/** What the model reads of an attachment that no longer fits. It is part of the stored format. */
export function budgetNote(part: ContentPart): string {
  return `${budgetNoteStart} ${nameOf(part)} that was here. If you need it again, ask for it.]`;
}

/** For the model and for readers, if the store has no intact bytes for a reference. */
export function lostNote(part: ContentPart): string {
  return `[Left out: the store has lost or damaged ${nameOf(part)} that was here.]`;
}

/** For a reader whose answer already holds as many bytes as it may. */
export function unlistedNote(part: ContentPart): string {
  return `[Left out to keep this answer small: ${nameOf(part)}. The events of its run have it.]`;
}

function nameOf(part: ContentPart): string {
  if (part.type !== "file") return "an image";
  return part.name ? `a file named ${JSON.stringify(part.name)}` : "a file";
}

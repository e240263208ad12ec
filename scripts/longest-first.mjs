// The order in which Vitest starts test files. A long file that started last would leave the other cores idle.
import { relative } from "node:path";
import { BaseSequencer } from "vitest/node";
import { root } from "./workspace.mjs";

/** Kinds of file, from the longest down. A fresh checkout has no timings, so the path has to tell. */
const kinds = [
  /\b(llama-server|install|interleaving|crash[\w-]*|compaction|real)\.test\.ts$/,
  // These start processes.
  /^tests.(studio.)?[\w-]+\.test\.ts$/,
  /^tests/,
  /./,
];

const rankOf = ({ moduleId }) => kinds.findIndex((kind) => kind.test(relative(root, moduleId)));

export class LongestFirst extends BaseSequencer {
  /** Files of one kind keep Vitest's own order: by their last time if it is known, and by size otherwise. */
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}

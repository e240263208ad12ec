import { bundleThread } from "../../threads/bundle-thread.ts";

export const { script, inputs } = bundleThread(new URL("./code-worker.ts", import.meta.url));

import { bundleThread } from "../../threads/bundle-thread.ts";

export const { script, inputs } = bundleThread(new URL("./html-worker.ts", import.meta.url));

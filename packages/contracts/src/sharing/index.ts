export * from "./pacer.ts";
export * from "./shares.ts";

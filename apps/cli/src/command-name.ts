/** How the user started this command, for lines that they can paste. Under npx, `belay` alone is not on their path. */
export function commandName(env = process.env): string {
  const isUnderNpx = env.npm_lifecycle_event === "npx" && /^['"]?belay['"]?$/.test(env.npm_lifecycle_script ?? "");
  return env.BELAY_COMMAND ?? (isUnderNpx ? "npx belay" : "belay");
}

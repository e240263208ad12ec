/** Next calls this at start. Opening Belay here lets it finish interrupted runs before any request comes. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME !== "nodejs") return;
  const { belay } = await import("./lib/belay");
  await belay();
}

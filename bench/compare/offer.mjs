/** The child's side of `startChild`. The process ends when the benchmark lets go of it, or dies. */
export function offer(methods) {
  process.on("disconnect", () => process.exit());
  process.on("message", async ({ method, input }) => {
    try {
      process.send({ output: await methods[method](input) });
    } catch (error) {
      process.send({ error: String(error?.message ?? error) });
    }
  });
}

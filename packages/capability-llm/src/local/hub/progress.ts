/** Where notices go: standard error, outside tests. */
export type Output = { write(text: string): unknown; isTTY?: boolean };

/** A progress display. `show` is given the number of bytes received so far. */
export type Progress = { show(done: number): void; end(): void };

const barWidth = 24;

export function formatSize(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(2)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

/** Shows a download's progress: as a bar that redraws itself on a terminal, and elsewhere as one line for every 20%. */
export function progress(total: number, output: Output): Progress {
  const step = output.isTTY ? 1 : 20;
  let shown = 0;
  return {
    show(done) {
      const percent = Math.floor((100 * done) / total / step) * step;
      if (percent <= shown) return;
      shown = percent;
      const figures = `${percent}% of ${formatSize(total)}`;
      const bar = "#".repeat(Math.round((barWidth * percent) / 100)).padEnd(barWidth, "-");
      output.write(output.isTTY ? `\r  [${bar}] ${figures}` : `  ${figures}\n`);
    },
    end() {
      if (output.isTTY && shown > 0) output.write("\n");
      shown = 0;
    },
  };
}

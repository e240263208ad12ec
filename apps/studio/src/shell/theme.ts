export type Theme = "light" | "dark";

const name = "belay.theme";

export function savedTheme(): Theme | undefined {
  try {
    const theme = localStorage.getItem(name);
    return theme === "light" || theme === "dark" ? theme : undefined;
  } catch {
    return undefined;
  }
}

/** With none, the system's is followed. */
export function applyTheme(theme: Theme | undefined): void {
  document.documentElement.style.colorScheme = theme ?? "";
}

/** Going back to the system's theme follows the system again. */
export function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (document.documentElement.style.colorScheme || system) === "dark" ? "light" : "dark";
  applyTheme(other === system ? undefined : other);
  try {
    if (other === system) localStorage.removeItem(name);
    else localStorage.setItem(name, other);
  } catch {
    // It then lasts until the page is loaded again.
  }
}

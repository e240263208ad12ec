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

/** Sets the page's theme. With none, the page follows the system's. */
export function applyTheme(theme: Theme | undefined): void {
  document.documentElement.style.colorScheme = theme ?? "";
}

/**
 * Switches between light and dark. If the result is the system's own theme, the page follows the system from then on.
 */
export function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (document.documentElement.style.colorScheme || system) === "dark" ? "light" : "dark";
  applyTheme(other === system ? undefined : other);
  try {
    if (other === system) localStorage.removeItem(name);
    else localStorage.setItem(name, other);
  } catch {
    // Without storage, the choice lasts until the page is loaded again.
  }
}

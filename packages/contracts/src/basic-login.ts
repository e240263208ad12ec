/** The token of the Basic scheme for a URL that holds a login. A `%` that starts no escape stands for itself. */
export function basicLogin({ username, password }: { username: string; password: string }): string | undefined {
  if (username === "" && password === "") return undefined;
  // A parsed URL is all ASCII, so each character or escape is one byte.
  const byte = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return btoa(`${username}:${password}`.replace(/%([\da-f]{2})/gi, byte));
}

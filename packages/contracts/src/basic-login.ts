/**
 * The token for HTTP Basic authentication, from the user name and password in a parsed URL. Undefined if the URL has
 * neither. A `%` that starts no escape is kept as it is.
 */
export function basicLogin({ username, password }: { username: string; password: string }): string | undefined {
  if (username === "" && password === "") return undefined;
  // A parsed URL is all ASCII, so each character or escape is one byte.
  const byte = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return btoa(`${username}:${password}`.replace(/%([\da-f]{2})/gi, byte));
}

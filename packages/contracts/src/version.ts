/** Belay's own version, as in the root `package.json`. */
export const version = "0.1.0";

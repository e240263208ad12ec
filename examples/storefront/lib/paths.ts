/** Where Belay's routes are mounted. */
export const belayPath = "/api/belay";

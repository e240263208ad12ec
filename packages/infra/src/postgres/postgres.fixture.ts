import { afterAll, beforeAll, describe } from "vitest";
import { postgresBin, startPostgres } from "../../scripts/postgres.mjs";

export const hasPostgres = Boolean(postgresBin || process.env.BELAY_REQUIRE_SERVICES);

/** Declares tests that share a real server, or skips them where there is none. `files` gives the server's own files. */
export function describeOnPostgres(title, declare, files = () => ({})) {
  describe.skipIf(!hasPostgres)(`${title} (needs PostgreSQL)`, () => {
    const postgres = {};
    beforeAll(async () => void Object.assign(postgres, await startPostgres({ fsync: false, files: files() })), 120_000);
    afterAll(() => postgres.remove?.(), 120_000);
    declare(postgres);
  });
}

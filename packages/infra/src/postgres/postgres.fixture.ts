import { afterAll, beforeAll, describe } from "vitest";
import { postgresBin, startPostgres } from "../../scripts/postgres.mjs";

export const hasPostgres = Boolean(postgresBin || process.env.BELAY_REQUIRE_SERVICES);

/** Declares tests that share a real server, or skips them where there is none. */
export function describeOnPostgres(title, declare) {
  describe.skipIf(!hasPostgres)(`${title} (needs PostgreSQL)`, () => {
    const postgres = {};
    beforeAll(async () => void Object.assign(postgres, await startPostgres({ fsync: false })), 120_000);
    afterAll(() => postgres.remove?.(), 120_000);
    declare(postgres);
  });
}

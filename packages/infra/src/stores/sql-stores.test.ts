import { expect, it } from "vitest";
import { batch, describeOnSqlStores, runRow } from "./sql-stores.fixture.ts";

describeOnSqlStores("a SQL store", (create) => {
  it("ends a page with the row that brings it to maxBytes", async () => {
    const { store } = await create();
    const texts = ["a", "b", "c"].map((letter) => letter.repeat(100));
    const runs = texts.map((json, at) => runRow(`r${at}`, "s", { json }));
    await store.append("s", batch(0, texts, { runs, interrupts: runs.map((row) => ({ ...row, open: true })) }));
    const query = { limit: 9, maxBytes: 150 };
    const pages = await Promise.all([store.read("s", 0, 9, 150), store.runs(query), store.interrupts(query)]);
    expect(pages.map(({ length }) => length)).toEqual([2, 2, 2]);
  });

  it("lets no event take the place of a lost one", async () => {
    const { store, sql } = await create();
    await store.append("s", batch(0, ["1", "2", "3", "4"]));
    await sql("DELETE FROM events WHERE body IN ('2', '3')");
    const pages = [store.read("s", 0), store.read("s", 0, 2), store.read("s", 2), store.read("s", 1, 1, 99)];
    expect(await Promise.all(pages)).toEqual([["1", "", "", "4"], ["1", ""], ["", "4"], [""]]);
  });

  it("names the rows whose session has been lost", async () => {
    const { store, sql } = await create();
    for (const name of ["kept", "lost"]) await store.append(name, batch(0, [name], { runs: [runRow(name, name)] }));
    expect(await store.checkIntegrity()).toEqual([]);
    await sql("DELETE FROM sessions WHERE name = 'lost'");
    expect(await store.checkIntegrity()).toEqual([
      { session: "lost", message: "It has rows in runs, and none in sessions." },
      { message: "The events of session number 2 have no row in sessions." },
    ]);
  });
});

import {
  BelayError,
  type InboxState,
  type InterruptDetail,
  type InterruptInfo,
  type InterruptRow,
  isBelayError,
  noSuchPage,
  type Page,
  type Store,
} from "@agent/contracts";
import { mostBytesInAnswer, withBytes } from "../../features/attachments/load.ts";
import { unlessDamaged } from "../../journal/damage.ts";
import { interruptRecord, interruptRecordOf, recordOf, runRow } from "../../journal/index-rows.ts";
import { readManifest } from "../../journal/manifest.ts";
import { closedInterruptRows } from "../../journal/pages.ts";
import { userOfInterrupt } from "../../journal/row-users.ts";
import type { EngineContext } from "../context.ts";
import type { Lists, PageBounds } from "../lists.ts";
import { conversationBefore } from "./conversation.ts";
import { type InboxQuery, matcherOf } from "./filter.ts";
import { type RunInterrupts, readRunInterrupts } from "./run-interrupts.ts";
import type { InboxWatch, Watching } from "./watch.ts";

/** What a reviewer reads beyond the list of open interrupts: those that have ended, all about one, and news of changes. */
export class Inbox {
  readonly #context: EngineContext;
  readonly #lists: Lists;
  readonly #watch: InboxWatch;

  constructor(context: EngineContext, lists: Lists, watch: InboxWatch) {
    this.#context = context;
    this.#lists = lists;
    this.#watch = watch;
  }

  /** A page of the interrupts that have ended, the latest to end first. */
  async closed(query: InboxQuery, bounds?: PageBounds): Promise<Page<InterruptInfo>> {
    const { limit, session, scope, user, after } = query;
    const store = await this.#storeWith(after);
    if (!store.closedInterrupts) {
      const message =
        "This store cannot list past answers. Give it the method closedInterrupts, or read a run's events.";
      throw new BelayError("not_supported", message);
    }
    const matches = await matcherOf(store, this.#lists, query);
    // Neighbours are often of one run, whose journal is then read once.
    let latest: { runId: string; run: RunInterrupts } | undefined;
    const infoOf = async (row: InterruptRow): Promise<InterruptInfo> => {
      const record = interruptRecordOf(row);
      const runId = record.interrupt.rootRunId;
      if (latest?.runId !== runId)
        latest = { runId, run: await readRunInterrupts(store, recordOf(await runRow(store, runId))) };
      return latest.run.infoOf(record);
    };
    const rows = closedInterruptRows(store, { session, scope, after, expected: limit + 1 });
    return this.#lists.page(rows, limit, bounds, {
      isWanted: async (row) =>
        (await matches(row)) && (user === undefined || (await userOfInterrupt(store, row)) === user),
      itemOf: (row) => infoOf(row).catch(undefinedIfDeleted),
    });
  }

  /** All about one interrupt, open or not. Throws `unknown_interrupt` if there is none. */
  async detail(id: string, { withConversation }: { withConversation: boolean }): Promise<InterruptDetail> {
    const store = await this.#storeWith(undefined);
    const record = await interruptRecord(store, id);
    const row = await runRow(store, record.interrupt.rootRunId);
    const run = recordOf(row);
    const { infoOf, openingOf } = await readRunInterrupts(store, run);
    const { seq, manifest } = openingOf(id);
    const { kind, tool } = record.interrupt;
    const tools = kind === "approval" && manifest ? (await readManifest(store, manifest))?.tools : undefined;
    // Damage to an earlier turn must not keep a person from answering.
    const conversation = withConversation
      ? await unlessDamaged(row.session, this.#lists.onDamage, () => conversationBefore(store, run, seq - 1))
      : undefined;
    return {
      ...(await withBytes(store, row, infoOf(record), mostBytesInAnswer)),
      inputSchema: tools?.find(({ name }) => name === tool)?.inputSchema,
      conversation,
    };
  }

  /** How the inbox stands now, and again after each change. */
  watch(watching: Watching): AsyncGenerator<InboxState> {
    return this.#watch.states(watching);
  }

  /** The store, once it is known to have the cursor's interrupt. */
  async #storeWith(cursor: string | undefined): Promise<Store> {
    this.#context.assertOpen();
    const { store } = this.#context;
    if (cursor !== undefined && !(await store.interrupt(cursor))) throw noSuchPage("interrupt", cursor);
    return store;
  }
}

/** A session can be deleted between the reading of an interrupt's row and that of its run. */
function undefinedIfDeleted(error: unknown): undefined {
  if (isBelayError(error) && error.code === "unknown_run") return undefined;
  throw error;
}

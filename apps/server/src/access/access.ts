import {
  type AgentInfo,
  type Answer,
  type AnswerFilter,
  BelayError,
  type Caller,
  type InboxState,
  type Interrupt,
  type InterruptDetail,
  type InterruptFilter,
  type InterruptInfo,
  isBelayError,
  type Json,
  type Limits,
  type Message,
  noSuchPage,
  type Page,
  type Permission,
  type RunInfo,
  type RunOptions,
  type RunStatus,
  type SessionInfo,
  type Stats,
  type User,
} from "@agent/contracts";
import type { Input, RunHandle } from "@agent/interface";
import { aboutStoredRun, check, type Hosted, userSchema } from "@agent/interface/host";
import { afterStoring, invalid } from "../errors.ts";
import { assertAnswerSize, assertInputSize, attachedBytes } from "../intake/input-size.ts";
import { inputFromChat } from "./chat-input.ts";
import { ChatView, type EventFilter } from "./chat-view.ts";
import { type Named, named } from "./named.ts";
import { OwnLists, pageOf } from "./own-lists.ts";
import { withoutContent } from "./withheld.ts";

export type Run = RunHandle<Json>;

type AccessHost = {
  hosted: Hosted;
  agents(): AgentInfo[];
  admit<T>(start: () => Promise<T>, scope: string | undefined): Promise<T>;
};
/** Permissions of which the caller needs at least one. */
type AnyOf = [Permission, ...Permission[]];
export type StartRequest = { agent: string; input: Input; data?: unknown } & Pick<
  RunOptions,
  "session" | "runId" | "scope" | "namespace" | "messageIds"
>;
type Kind = Parameters<Hosted["has"]>[0];
type Paging = { scope?: string; limit: number; cursor?: string };
type RunsQuery = Paging & { status?: RunStatus; agent?: string; session?: string; user?: string } & Search;
type Search = { text?: string; since?: string; until?: string };
type InboxQuery = Paging & { session?: string; user?: string };
type StatsQuery = Partial<
  Record<"agent" | "scope" | "user", string> & Record<"withinMs" | "periods" | "sample", number>
>;

/** The most journals that one request's totals read, and the most runs that they count if they read only a sample. */
const [maxRead, maxCounted] = [10_000, 250_000];
/** The most runs that one list can hold. */
const maxListed = 10_000;

/**
 * The runtime as one caller may use it. Every route and protocol goes through this class, which checks permissions and
 * reports anything in another scope as not found. Where a method asks for `run` or `read`, the permission `chat` also
 * does, within the sessions that the caller's user owns. Sessions and runs go in and come out by the caller's names.
 */
export class Access {
  readonly caller: Caller;
  /** Is told of each new run, and how much of its input was attachments. */
  onStarted: ((run: Run, attachedBytes: number) => void) | undefined;
  /** The runs that a caller without `read` may see all the same, because it started them. */
  readonly #own = new Set<string>();
  readonly #service: AccessHost;
  /** The runtime, with the caller's names in place of stored ids. */
  #hosted: Named;
  /** Set if the caller has `chat`, and nothing that shows it more. */
  readonly #view: ChatView | undefined;
  /** The runs that have been found to be in sessions of the caller's user. */
  readonly #inOwnSessions = new Set<string>();
  #user: User | undefined;
  /** Whether the request's body has named its user. */
  #isDelegated = false;

  constructor(service: AccessHost, caller: Caller) {
    this.caller = caller;
    this.#service = service;
    this.#user = caller.user;
    this.#hosted = this.#withOwnNames();
    if (this.#hasChat && !this.can("read")) this.#view = new ChatView(service.hosted.isVisible, caller.name);
  }

  /** Whom the request is for: the caller's own user, or the one that its body names. */
  get user(): User | undefined {
    return this.#user;
  }

  /** Whether the caller sees only what `ChatView` lists. */
  get isCustomer(): boolean {
    return this.#view !== undefined;
  }

  /** Reads whole sessions by the caller's names. It checks no permission and hides nothing, so ask `reaches` first. */
  get sessionReader(): Named["sessionReader"] {
    return this.#hosted.sessionReader;
  }

  /** Makes the request one for the user that its body names, if it names one. That needs the permission `delegate`. */
  actFor(user: unknown): void {
    if (user === undefined || user === null) return;
    if (!this.can("delegate")) {
      const message = `The key "${this.caller.name}" may not say who the user is. Leave user out, or give the key the permission delegate.`;
      throw new BelayError("forbidden", message);
    }
    this.#user = check(userSchema, user, "The user", "invalid_input");
    this.#isDelegated = true;
    this.#hosted = this.#withOwnNames();
  }

  can(permission: Permission): boolean {
    return this.caller.can.includes(permission) || this.caller.can.includes("admin");
  }

  /** Throws `forbidden` unless the caller has at least one of these permissions. */
  need(...permissions: Permission[]): void {
    if (permissions.some((one) => this.can(one))) return;
    throw new BelayError(
      "forbidden",
      `The key "${this.caller.name}" may not do this. It needs the permission ${permissions.join(" or ")}.`,
    );
  }

  agents(): AgentInfo[] {
    const agents = this.#service.agents();
    return agents.map((one) => this.#view?.agent(one) ?? one);
  }

  agent(name: string): AgentInfo {
    const found = this.agents().find((one) => one.name === name);
    if (found) return found;
    const names = this.agents().map((one) => one.name);
    throw new BelayError("unknown_agent", `There is no agent "${name}". The agents are: ${names.join(", ")}.`);
  }

  async start({ agent, input: given, session, runId, messageIds, data, scope, namespace }: StartRequest): Promise<Run> {
    const isChat = this.#needOrChat("run");
    const input = isChat ? inputFromChat(given) : given;
    // A customer's names are its user's, which is what keeps it out of everyone else's sessions.
    if (namespace !== undefined) this.need("run");
    else if (session !== undefined) await this.#assertNotAnothers(session);
    const scoped = {
      session,
      runId,
      namespace,
      messageIds,
      data,
      scope: this.#scope(scope, isChat),
      user: this.user,
    } as RunOptions;
    const start = (): Promise<Run> => this.#hosted.runtime.start<Json>(this.agent(agent).name, input, scoped);
    assertInputSize(input);
    // A repeat adds nothing to the queue, so it is served even if the queue is full.
    if (runId !== undefined && (await this.#isStarted(runId, scoped)))
      return this.shown(await start().catch((error) => Promise.reject(afterStoring(error, runId))));
    const run = await this.#service.admit(start, scoped.scope);
    this.claim(run.id);
    this.onStarted?.(run, attachedBytes(input));
    return this.shown(run);
  }

  /** Lets the caller see this run without `read`. Give only an id that no other caller's request can lead to. */
  claim(runId: string): void {
    if (!this.can("read")) this.#own.add(runId);
  }

  /** The run as the caller may see it. Without `read`, that is no content, unless the run is the caller's own. */
  shown(run: Run): Run {
    const isOwn = this.#own.has(run.id);
    if (this.can("read") || (isOwn && this.can("run"))) return run;
    if (this.#view && (isOwn || this.#inOwnSessions.has(run.id))) return this.#view.run(run);
    return withoutContent(run, { showsInterrupts: this.can("answer") });
  }

  /**
   * Makes a filter for one stream of events that do not come from a handle of `shown`. It does not check whose they
   * are, so ask `reaches` first.
   */
  eventFilter(): EventFilter {
    if (this.#view) return this.#view.eventFilter();
    this.need("read");
    return (event) => event;
  }

  /** Whether the caller may answer this kind of interrupt. */
  mayAnswer({ kind }: Pick<Interrupt, "kind">): boolean {
    return this.can("answer") || (this.#hasChat && kind === "question");
  }

  /**
   * The run that has this id, or undefined if there is none in the caller's scope. It is whole, for the server's own
   * decisions, so pass it through `shown` before any of it goes to the caller.
   */
  async find(id: string, ...permissions: AnyOf): Promise<{ run: Run; info: RunInfo } | undefined> {
    const isChat = this.#needOrChat(...permissions);
    if (await this.#isForeign("run", id)) return undefined;
    const run = await this.#hosted.runtime.get<Json>(id).catch(undefinedOn("unknown_run"));
    if (!run) return undefined;
    const isOwn = this.#hasChat && (await this.#ownsSession(run.session));
    if (isChat && !isOwn) return undefined;
    const info = await run.info();
    if (isOwn && !info.consolidates) this.#inOwnSessions.add(id);
    else if (isChat) return undefined;
    return (this.caller.scope ?? info.scope) === info.scope ? { run, info } : undefined;
  }

  async run(id: string, permission: Permission = "read"): Promise<Run> {
    const found = await this.find(id, permission);
    if (found) return this.shown(found.run);
    throw new BelayError("unknown_run", `There is no run "${id}". GET /v1/runs lists them.`);
  }

  async cancel(id: string): Promise<Run> {
    await this.run(id, "run");
    return this.shown(await this.#hosted.runtime.cancel<Json>(id));
  }

  /** Resumes a run. Only an admin may give new limits, since they override those of the config. */
  async resume(id: string, limits?: Limits): Promise<Run> {
    const run = await this.run(id, limits && Object.keys(limits).length > 0 ? "admin" : "run");
    if (!this.can("run")) await this.#assertUsersRun(run);
    const resume = (): Promise<Run> =>
      this.#hosted.runtime.resume<Json>(id, { limits }).catch((error) => {
        // Limits that cannot work, such as a cost limit for a model with no price, are the fault of the request and not
        // of the config.
        throw limits && isBelayError(error) && error.code === "invalid_config" ? invalid(error.message) : error;
      });
    try {
      return this.shown(await this.#service.admit(resume, (await run.info()).scope));
    } catch (error) {
      throw aboutStoredRun(error, { runId: id, session: run.session });
    }
  }

  /**
   * Forks a run. Only an admin may fork a child run, since its agent may be one that the server does not offer, or give
   * a model or instructions, since they override those of the config.
   */
  async fork(id: string, options: Parameters<Named["runtime"]["fork"]>[1]): Promise<Run> {
    const { child, model, instructions, runId, input = "" } = options;
    this.need((child ?? model ?? instructions) === undefined ? "run" : "admin");
    this.need("read");
    if (this.caller.scope !== undefined && /^(auto$|local$|local\/)/.test(model ?? "")) {
      const message = `A key with a scope may not choose "${model}", which could load or download a file on the server. Name a hosted model.`;
      throw new BelayError("forbidden", message);
    }
    const { scope, user } = await (await this.run(id)).info();
    // A fork runs as the user of the run that it was made from.
    if (user !== undefined && user !== this.user?.id) this.need("delegate");
    assertInputSize(input);
    const fork = (): Promise<Run> =>
      this.#hosted.runtime.fork<Json>(id, options).catch((error) => {
        const isAboutModel =
          model !== undefined && isBelayError(error) && /^(invalid_config|missing_key)$/.test(error.code);
        throw isAboutModel ? invalid(error.message) : error;
      });
    // A repeat adds nothing to the queue, so it is served even if the queue is full.
    if (runId !== undefined && (await this.find(runId, "run"))) return fork();
    const run = await this.#service.admit(fork, scope);
    this.onStarted?.(run, attachedBytes(input));
    return run;
  }

  /** The interrupt that has this id, whether it is open or closed. */
  async interrupt(id: string, permission: Permission): Promise<Interrupt> {
    const interrupt = await this.#findInterrupt(id, permission);
    if (interrupt) return interrupt;
    throw noSuchInterrupt(id);
  }

  async answer(id: string, answer: Answer): Promise<Run> {
    const isChat = this.#hasChat && !this.can("answer");
    // A customer only replies, and the runtime takes a reply only for a question.
    if (answer.type !== "reply") this.need("answer");
    const interrupt = await this.interrupt(id, "answer");
    if (!this.mayAnswer(interrupt)) this.need("answer");
    if (isChat) await this.#assertUsersRun(await this.#hosted.runtime.get<Json>(interrupt.rootRunId));
    assertAnswerSize(answer);
    return this.shown(await this.#hosted.runtime.answer<Json>(id, { ...answer, by: this.caller.name }));
  }

  /** A page of runs. It can be short and still have a next one: when its runs are large, or few are of `agent`. */
  async runs({ cursor, scope, ...filter }: RunsQuery): Promise<Page<RunInfo>> {
    if (this.#view) return this.#ownLists(this.#view, scope).runs({ ...filter, after: cursor });
    this.need("read");
    await this.#assertCursor("run", cursor);
    return this.#hosted.runPage({ ...filter, scope: this.#scope(scope), after: cursor });
  }

  async interrupts({
    cursor,
    limit,
    scope,
    session,
    ...filter
  }: InboxQuery & InterruptFilter): Promise<Page<Interrupt>> {
    // A filter would tell a customer what a hidden call holds.
    if (this.#view && !this.can("answer") && Object.keys(filter).length === 0) {
      const last = cursor === undefined ? undefined : await this.#findInterrupt(cursor, "read");
      if (cursor !== undefined && !last) throw noSuchPage("interrupt", cursor);
      return this.#ownLists(this.#view, scope).interrupts({ session, after: last, limit });
    }
    this.need("read", "answer");
    await this.#assertCursor("interrupt", cursor);
    const sparesRuns = !this.can("read");
    return this.#hosted.interruptPage({
      ...filter,
      sparesRuns,
      session,
      scope: this.#scope(scope),
      after: cursor,
      limit,
    });
  }

  /** A page of the interrupts that have ended. Without `read`, it has only the caller's own answers. */
  async answers({ cursor, scope, ...filter }: InboxQuery & AnswerFilter): Promise<Page<InterruptInfo>> {
    this.need("read", "answer");
    const { by = this.can("read") ? undefined : this.caller.name } = filter;
    if (by !== this.caller.name) this.need("read");
    await this.#assertCursor("interrupt", cursor);
    const sparesRuns = !this.can("read");
    const page = await this.#hosted.answerPage({ ...filter, sparesRuns, by, scope: this.#scope(scope), after: cursor });
    return { ...page, items: page.items.map((info) => this.#withShownResult(info)) };
  }

  /** All about an interrupt. Without `read`, that leaves out the conversation and the call's output. */
  async interruptDetail(id: string): Promise<InterruptDetail> {
    this.need("read", "answer");
    if (!(await this.#hosted.has("interrupt", id, this.caller.scope))) throw noSuchInterrupt(id);
    return this.#withShownResult(await this.#hosted.inbox.detail(id, { withConversation: this.can("read") }));
  }

  /** Checks the caller at once, and gives the function that starts to watch its inbox. */
  inboxStates(asked: string | undefined, follow?: string[]): (signal: AbortSignal) => AsyncIterable<InboxState> {
    this.need("read", "answer");
    const scope = this.#scope(asked);
    return (signal) => this.#hosted.inbox.watch({ scope, follow, signal });
  }

  async sessions({ cursor, limit, scope, user }: Paging & { user?: string }): Promise<Page<SessionInfo>> {
    if (this.#view) return this.#ownLists(this.#view, scope).sessions({ user, after: cursor, limit });
    this.need("read");
    await this.#assertCursor("session", cursor);
    const query = { scope: this.#scope(scope), user, after: cursor, limit: limit + 1 };
    return pageOf(await this.#hosted.runtime.sessions(query), limit, ({ session }) => session);
  }

  /** The session's newest run, if it is in the caller's scope. */
  async latest(session: string, permission: Permission): Promise<RunInfo | undefined> {
    return (await this.runsOf(session, permission, 1))[0];
  }

  /**
   * The session's runs without their outputs, newest first, if it is in the caller's scope. A damaged run is an error,
   * since leaving it out could hide a write.
   */
  async runsOf(session: string, permission: Permission, limit: number): Promise<RunInfo[]> {
    if (this.#needOrChat(permission) && !(await this.#ownsSession(session))) return [];
    await this.#assertNotAnothers(session);
    return this.#hosted.briefRuns({ session, scope: this.caller.scope, limit }, { isStrict: true });
  }

  /** The newest messages, or those before the cursor. There is a `nextCursor` only if there are earlier ones. */
  async history(session: string, cursor?: number): Promise<{ messages: Message[]; nextCursor?: string }> {
    this.need("read");
    await this.assertSession(session, "read");
    const { messages, first } = await this.#hosted.history(session, cursor);
    return { messages, ...(first > 0 && { nextCursor: String(first) }) };
  }

  /** The messages that the session's next run would start from. There are none if it is not in the caller's scope. */
  async conversation(session: string): Promise<readonly Message[]> {
    return (await this.latest(session, "run")) ? this.#hosted.conversation(session) : [];
  }

  /** Takes back the run `before` and every later one. A customer may take back only what its own user has said. */
  async rewind(session: string, before: string): Promise<{ runs: string[] }> {
    await this.assertSession(session, "run");
    await this.run(before, "run");
    if (!this.can("run")) await this.#assertUsersTurns(session, before);
    return this.#hosted.runtime.rewind(session, { before });
  }

  /** The ids of the session's runs that have been rewound. There are none if the caller does not reach the session. */
  async rewoundRuns(session: string, permission: Permission): Promise<readonly string[]> {
    return (await this.reaches(session, permission)) ? this.#hosted.rewoundRuns(session) : [];
  }

  async deleteSession(session: string): Promise<void> {
    await this.assertSession(session, "admin");
    await this.#hosted.runtime.deleteSession(session);
  }

  async stats(query: StatsQuery): Promise<Stats> {
    this.need("read");
    if (query.sample !== undefined && query.sample > maxRead)
      throw new BelayError("invalid_input", `The sample can be at most ${maxRead} runs. belay stats reads any number.`);
    const limit = query.sample === undefined ? maxRead : maxCounted;
    return this.#hosted.runtime.stats({ ...query, scope: this.#scope(query.scope), limit });
  }

  /** Whether the session exists, and the caller reaches it. Throws `forbidden` if the caller lacks the permission. */
  async reaches(session: string, permission: Permission): Promise<boolean> {
    if (this.#needOrChat(permission)) return this.#ownsSession(session);
    await this.#assertNotAnothers(session);
    return this.#hosted.has("session", session, this.caller.scope);
  }

  /** Throws `unknown_session` unless the caller `reaches` the session. */
  async assertSession(session: string, permission: Permission): Promise<void> {
    if (!(await this.reaches(session, permission))) throw noSuchSession(session);
  }

  #withShownResult<Info extends InterruptInfo>(info: Info): Info {
    return this.can("read") ? info : { ...info, result: info.result && { status: info.result.status } };
  }

  #ownLists(view: ChatView, scope: string | undefined): OwnLists {
    const owner = { scope: this.#scope(scope, true), user: this.user?.id };
    return new OwnLists(this.#hosted, view, owner, (session) => this.#ownsSession(session));
  }

  /** A caller that starts runs as a customer has its user's names, and any other has its scope's. */
  #withOwnNames(): Named {
    const user = this.#hasChat && !this.can("run") ? this.user?.id : undefined;
    const isWider = user !== undefined && (this.can("read") || this.can("answer"));
    return named(this.#service.hosted, { scope: this.caller.scope, user, isWider });
  }

  /** Whether a run has this name already, in the namespace that the request is for. */
  async #isStarted(runId: string, { namespace, scope, user }: RunOptions): Promise<boolean> {
    const owner = { scope, user: namespace === "user" ? user?.id : undefined };
    if (namespace === undefined || (scope ?? owner.user) === undefined)
      return (await this.find(runId, "run")) !== undefined;
    return (await this.#service.hosted.runtime.locate("run", runId, owner)) !== undefined;
  }

  get #hasChat(): boolean {
    return this.caller.can.includes("chat");
  }

  /** Like `need`, but `chat` also does, except for `admin`. Returns whether the caller has only that to go by. */
  #needOrChat(...permissions: AnyOf): boolean {
    if (permissions.some((one) => this.can(one))) return false;
    if (!this.#hasChat || permissions.includes("admin")) this.need(...permissions);
    return true;
  }

  /** Whether the session is the user's, in exactly the caller's scope. */
  async #ownsSession(session: string): Promise<boolean> {
    const owner = await this.#hosted.owner(session);
    return owner?.user !== undefined && owner.user === this.user?.id && owner.scope === this.caller.scope;
  }

  /**
   * A backend's names are its scope's. If it used one name for two users, the second would be given the first one's
   * conversation. So a request that names a user may not use another user's session.
   */
  async #assertNotAnothers(session: string): Promise<void> {
    if (!this.#isDelegated) return;
    const owner = await this.#hosted.owner(session);
    if (owner?.user === undefined || owner.user === this.user?.id) return;
    const message = `Session "${session}" belongs to another user. Give each user's session a name of its own, or say with namespace, in POST /v1/runs, whose session is meant.`;
    throw new BelayError("scope_mismatch", message);
  }

  /** Trusted code can add another user's run to a session. It has that user's rights, so the owner may not move it on. */
  async #assertUsersRun(run: Run): Promise<void> {
    if ((await run.info()).user === this.user?.id) return;
    throw new BelayError("forbidden", `Run ${run.id} was started for someone else, who must go on with it.`);
  }

  /** Throws `forbidden` if a turn that still stands, from the run `first` on, was started for someone else. */
  async #assertUsersTurns(session: string, first: string): Promise<void> {
    const rewound = new Set(await this.#hosted.rewoundRuns(session));
    if (rewound.has(first)) return;
    const runs = await this.runsOf(session, "run", maxListed);
    const at = runs.findIndex(({ runId }) => runId === first);
    const isOthers = (run: RunInfo): boolean =>
      run.user !== this.user?.id && !run.consolidates && !rewound.has(run.runId);
    if (!(at === -1 ? runs : runs.slice(0, at + 1)).some(isOthers)) return;
    const message = "Someone else has added to this conversation since, so it cannot be rewound. Send a new message.";
    throw new BelayError("forbidden", message);
  }

  async #findInterrupt(id: string, ...permissions: AnyOf): Promise<Interrupt | undefined> {
    this.#needOrChat(...permissions);
    if (await this.#isForeign("interrupt", id)) return undefined;
    const interrupt = await this.#hosted.interrupt(id).catch(undefinedOn("unknown_interrupt"));
    return interrupt && (await this.find(interrupt.rootRunId, ...permissions)) && interrupt;
  }

  /**
   * Refuses a cursor from another scope. The runtime would accept it, and so reveal that the id exists and roughly when
   * it was made.
   */
  async #assertCursor(kind: Kind, cursor: string | undefined): Promise<void> {
    if (cursor !== undefined && (await this.#isForeign(kind, cursor))) throw noSuchPage(kind, cursor);
  }

  /** Whether the caller has a scope, and this is not in it. Ask it first, or reading could tell of another's damage. */
  async #isForeign(kind: Kind, id: string): Promise<boolean> {
    return this.caller.scope !== undefined && !(await this.#hosted.has(kind, id, this.caller.scope));
  }

  /**
   * The scope for a request: the caller's own, or, for a caller that has none, the one that it asks for. A user's id
   * means nothing in another scope, so `chat` never chooses.
   */
  #scope(asked: string | undefined, isChat = false): string | undefined {
    const { scope = isChat ? undefined : asked, name } = this.caller;
    if (asked === undefined || asked === scope) return scope;
    throw new BelayError("forbidden", `The key "${name}" reaches only its own scope. Leave the scope out.`);
  }
}

function noSuchInterrupt(id: string): BelayError {
  return new BelayError("unknown_interrupt", `There is no interrupt "${id}". GET /v1/interrupts lists the open ones.`);
}

function noSuchSession(session: string): BelayError {
  return new BelayError("unknown_session", `There is no session "${session}". GET /v1/sessions lists them.`);
}

/** A handler for `catch` that turns an error with this code into undefined, and rethrows any other. */
export function undefinedOn(code: string): (error: unknown) => undefined {
  return (error) => {
    if (!isBelayError(error) || error.code !== code) throw error;
    return undefined;
  };
}

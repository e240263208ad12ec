/** Taken at import, so that fake timers in a user's tests cannot leave work waiting for ever. */
const { setImmediate: afterPendingIo, performance: stopwatch } = globalThis;

/** The longest that backlogs run in one turn of the loop, and the longest that they give way to urgent jobs. */
const sliceMs = 10;
/** The most jobs that go on in one turn: those of all backlogs, and the urgent ones of one line. */
const [mostBacklogged, mostUrgent] = [16, 4];

type Resume = () => void;

/**
 * Shares the event loop among lines of jobs, and keeps its turns short however many jobs wait.
 *
 * The first few jobs of a line are urgent, and go on in the next turn. Any more form a backlog, which gives way to
 * urgent jobs for a moment, and otherwise goes on with one job in a turn. If other work makes the turns long, backlogs
 * get more jobs in each, for half as long as that work took.
 */
export class Pacer {
  readonly #urgent = new Map<string, Resume[]>();
  /** The line whose turn is next comes first. */
  readonly #backlogs = new Map<string, Set<Resume>>();
  #backlogged = 0;
  #isScheduled = false;
  #hadUrgent = false;
  #backlogsRanAt = 0;
  /** The backlogs' part of the present turn. Undefined if they are giving way. */
  #slice: { fewestJobs: number; endsAt: number } | undefined;

  /** Resolves in a later turn of the event loop, and after every earlier call for this line. */
  next(line: string): Promise<void> {
    return new Promise((resume) => {
      const urgent = this.#urgent.get(line) ?? [];
      if (urgent.length >= mostUrgent || this.#backlogs.has(line)) {
        this.#backlogs.set(line, (this.#backlogs.get(line) ?? new Set<Resume>()).add(resume));
        this.#backlogged++;
      } else this.#urgent.set(line, [...urgent, resume]);
      this.#scheduleTurn();
    });
  }

  /** Each job of a backlog gets a callback of its own, since only then has it run by the time the next is considered. */
  #scheduleTurn(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    afterPendingIo(() => this.#beginTurn());
    const jobs = Math.min(this.#backlogged, mostBacklogged);
    for (let job = 0; job < jobs; job++) afterPendingIo(() => this.#resumeBacklog());
    if (jobs > 0) afterPendingIo(() => this.#endTurn());
  }

  #beginTurn(): void {
    const now = stopwatch.now();
    const waitedMs = now - this.#backlogsRanAt;
    // A job that went on in the last turn may be about to ask for another.
    const givesWay = (this.#urgent.size > 0 || this.#hadUrgent) && waitedMs < sliceMs;
    const endsAt = now + Math.min(waitedMs / 2, sliceMs);
    this.#slice = givesWay ? undefined : { fewestJobs: this.#backlogs.size, endsAt };
    this.#hadUrgent = this.#urgent.size > 0;
    for (const jobs of this.#urgent.values()) for (const resume of jobs) resume();
    this.#urgent.clear();
    this.#isScheduled = false;
    if (this.#backlogged > 0) this.#scheduleTurn();
  }

  #resumeBacklog(): void {
    const slice = this.#slice;
    const [next] = this.#backlogs;
    if (!slice || !next || (slice.fewestJobs <= 0 && stopwatch.now() >= slice.endsAt)) return;
    const [line, jobs] = next;
    const [resume] = jobs;
    // A line's urgent jobs may have come during this turn, and must go first.
    if (!resume || this.#urgent.has(line)) return;
    jobs.delete(resume);
    this.#backlogs.delete(line);
    if (jobs.size > 0) this.#backlogs.set(line, jobs);
    this.#backlogged--;
    slice.fewestJobs--;
    resume();
  }

  #endTurn(): void {
    if (this.#slice) this.#backlogsRanAt = stopwatch.now();
  }
}

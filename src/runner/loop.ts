// The live loop: decide, perform, and in between follow the person's commands.
import type { Command } from '../core/commands';
import { decide } from '../core/decide';
import { EXIT, exitCodeOf, problemOf, UserError } from '../core/errors';
import type { RunEnd } from '../core/state';
import { keepAwake } from '../workspace/process/platform';
import type { Setup } from './config/setup';
import { awaitOutcome, giveOrder } from './orders';
import type { Session } from './session';
import { type LiveSteps, perform } from './steps';
import { Crew } from './steps/agents';

/** Timers stand still while a laptop sleeps, so a wait looks at the clock this often. */
const CLOCK_MS = 15_000;

export class Loop {
  private readonly crew: Crew;
  /** Set while the loop waits. */
  private wake: (() => void) | null = null;
  /** Commands are taken one at a time, and a loop that wakes lets them finish first. */
  private commands: Promise<unknown> = Promise.resolve();
  /** Why a stop could not be recorded. */
  private stopError: Error | null = null;
  private letSleep: (() => void) | null = null;

  constructor(
    private readonly session: Session,
    setup: Setup,
  ) {
    this.crew = new Crew(session, setup);
  }

  /** Runs a started run to its end. */
  async run(): Promise<RunEnd> {
    const { session } = this;
    const live: LiveSteps = {
      build: (task) => this.crew.build(task),
      review: (task) => this.crew.review(task),
      wait: (until) => this.wait(until),
    };
    const { maxMinutes } = session.settings;
    const timer = maxMinutes === null ? undefined : setTimeout(() => this.stop('minutes'), maxMinutes * 60_000);
    try {
      for (;;) {
        const { run } = session.state;
        if (run?.end) return run.end;
        if (this.stopError) throw this.stopError;
        const step = decide(session.state);
        this.stayAwake(step.type !== 'wait' || step.until !== null);
        await perform(session, step, live);
      }
    } catch (error) {
      return this.fail(error);
    } finally {
      clearTimeout(timer);
      this.stayAwake(false);
      this.crew.dispose();
    }
  }

  /** Resolves with the reply once the command has had its effect. */
  async command(command: Command): Promise<string> {
    const given = this.commands.then(async () => {
      const { session } = this;
      if (session.state.run?.end)
        throw new UserError('not-now', { problem: 'The run has just ended.', nextStep: 'Give the command again.' });
      const order = await giveOrder(session, command, this.wake ? 'idle' : 'busy');
      const reply = typeof order === 'string' ? order : awaitOutcome(session, order);
      if (command.type === 'stop') session.stopper.abort();
      // In a wrapper, so that the next command does not wait for this one's outcome.
      return { reply };
    });
    this.commands = given.catch(() => undefined).then(() => this.wake?.());
    return (await given).reply;
  }

  /** Ends the agent at once, even if the journal cannot be written. */
  stop(by: 'person' | 'minutes'): void {
    const { session } = this;
    try {
      if (!session.state.run?.end && !session.state.run?.stop) session.record({ type: 'stop-requested', by });
    } catch (error) {
      this.stopError = error as Error;
    }
    session.stopper.abort();
    this.wake?.();
  }

  private async wait(until: string | null): Promise<void> {
    const leftMs = (): number => (until === null ? Infinity : Date.parse(until) - Date.now());
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      if (until !== null) timer = setTimeout(resolve, Math.min(leftMs(), CLOCK_MS));
    });
    clearTimeout(timer);
    for (let seen; seen !== this.commands; await seen) seen = this.commands;
    this.wake = null;
    this.session.filesMayHaveChanged();
    if (leftMs() <= 0) this.session.record({ type: 'wait-ended' });
  }

  private stayAwake(isWorking: boolean): void {
    if (isWorking) this.letSleep ??= keepAwake();
    else {
      this.letSleep?.();
      this.letSleep = null;
    }
  }

  private fail(error: unknown): RunEnd {
    if (process.env.RALPH_LOOP_DEBUG) console.error(error);
    const problem = problemOf(error);
    const outcome = exitCodeOf(problem) === EXIT.failed ? 'failed' : 'blocked';
    const end: RunEnd = { outcome, reason: problem.problem, nextStep: problem.nextStep, done: false };
    try {
      this.session.record({ type: 'run-ended', ...end });
    } catch {
      // With a full disk the journal takes no more. The next run recovers as it would from a crash.
    }
    return end;
  }
}

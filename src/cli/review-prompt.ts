// Manual mode's question in the terminal. The panel or another terminal may answer first, which withdraws it.
import type { Command } from '../core/commands';
import { problemOf } from '../core/errors';
import type { State } from '../core/state';
import { statusOf } from '../core/status';
import { changeOf, isAwaitingReview, type StartedTask, unfinishedTask } from '../core/tasks';
import { ask, canAsk } from './ask';
import { printDiff } from './output/diff';
import { print } from './output/print';

export class ReviewPrompt {
  private open: AbortController | null = null;
  private latest: Promise<void> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly command: (command: Command) => Promise<string>,
  ) {}

  /** To be called after each event. */
  follow(state: State): void {
    const task = unfinishedTask(state);
    const { run, intent } = state;
    const isWaiting =
      task && isAwaitingReview(task.work) && !task.work.attempts.at(-1)?.approval && !intent && !run?.end && !run?.stop;
    if (!isWaiting) return this.close();
    if (this.open) return;
    const { signal } = (this.open = new AbortController());
    const { reason, nextStep } = statusOf(state, true);
    print('  ', ['yellow', reason ?? '']);
    if (canAsk()) this.latest = this.latest.then(() => this.converse(task, signal));
    else print('  ', nextStep ?? '');
  }

  close(): void {
    this.open?.abort();
    this.open = null;
  }

  private async converse({ unit, work }: StartedTask, signal: AbortSignal): Promise<void> {
    const target = { task: unit.name, attempt: work.attempts.at(-1)?.number };
    const change = changeOf(work);
    while (!signal.aborted) {
      const answer = (await ask('  [a]pprove, [r]eject or [d]iff, then Enter: ', signal))?.trim().toLowerCase();
      if (answer === undefined) return;
      try {
        if (/^a(pprove)?$/.test(answer)) await this.command({ type: 'approve', force: false, ...target });
        else if (/^d(iff)?$/.test(answer) && change) await printDiff(this.root, [change.base, change.tree]);
        else if (/^r(eject)?$/.test(answer)) {
          const feedback = await ask('  What should change? ', signal);
          if (feedback?.trim()) await this.command({ type: 'reject', feedback, remember: false, ...target });
        }
      } catch (error) {
        const { problem, nextStep } = problemOf(error);
        print(['red', problem]);
        print(nextStep);
      }
    }
  }
}

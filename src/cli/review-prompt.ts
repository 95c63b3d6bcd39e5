// Manual mode's question in the terminal. The panel or another terminal may answer first, which withdraws it.
import type { Command } from '../core/commands/table';
import { problemOf } from '../core/errors';
import { scoutQuestionOf } from '../core/scout/candidates';
import type { State } from '../core/state';
import { statusOf } from '../status/spec';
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
    const isChoosing = scoutQuestionOf(state)?.kind === 'choice' && !run?.end && !run?.stop;
    if (!isWaiting && !isChoosing) return this.close();
    if (this.open) return;
    const { signal } = (this.open = new AbortController());
    const { reason, nextStep } = statusOf(state, true);
    print('  ', ['yellow', reason ?? '']);
    if (canAsk()) this.latest = this.latest.then(() => this.converse(isWaiting ? task : null, signal));
    else print('  ', nextStep ?? '');
  }

  close(): void {
    this.open?.abort();
    this.open = null;
  }

  /** With no task, the question is which of a Scout's candidates to work on. */
  private async converse(task: StartedTask | null, signal: AbortSignal): Promise<void> {
    const target = { task: task?.unit.name, attempt: task?.work.attempts.at(-1)?.number };
    const change = task && changeOf(task.work);
    const choices = task
      ? '[a]pprove, [r]eject, [d]iff, [s]kip or [q]uit'
      : '[a]pprove the HIGH ones, positions such as 3,1, or [r]eject';
    while (!signal.aborted) {
      const answer = (await ask(`  ${choices}, then Enter: `, signal))?.trim().toLowerCase();
      if (answer === undefined) return;
      try {
        if (/^a(pprove)?$/.test(answer)) await this.command({ type: 'approve', force: false, ...target });
        else if (!task && /^\d[\d, ]*$/.test(answer))
          await this.command({ type: 'approve', force: false, candidates: answer.match(/\d+/g)?.map(Number) });
        else if (/^d(iff)?$/.test(answer) && change) await printDiff(this.root, [change.base, change.tree]);
        else if (/^r(eject)?$/.test(answer)) {
          const feedback = await ask('  What should change? ', signal);
          if (feedback?.trim()) await this.command({ type: 'reject', feedback, remember: false, ...target });
          else if (feedback !== null) print('  A rejection needs feedback, so nothing was sent.');
        } else if (task && /^s(kip)?$/.test(answer))
          print(await this.command({ type: 'skip', keep: false, ...target }));
        else if (/^q(uit)?$/.test(answer)) await this.command({ type: 'stop' });
        else if (answer) print(`  "${answer}" is none of these.`);
      } catch (error) {
        const { problem, nextStep } = problemOf(error);
        print(['red', problem]);
        print(nextStep);
      }
    }
  }
}

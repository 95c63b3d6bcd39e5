// Manual mode's question in the terminal. The panel or another terminal may answer first, which withdraws it.
import type { Command } from '../core/commands/table';
import { problemOf } from '../core/errors';
import type { State } from '../core/state';
import { liveRequest, liveTaskStatus } from '../status/latest';
import { wordNextSteps } from '../status/next-steps';
import type { TaskStatus } from '../status/task';
import type { Reply } from '../store/socket-client';
import { ask, canAsk } from './ask';
import { printDiff } from './output/diff';
import { printNextSteps, printProblem } from './output/next-steps';
import { print } from './output/print';

export class ReviewPrompt {
  private open: AbortController | null = null;
  private latest: Promise<void> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly command: (command: Command) => Promise<Reply>,
  ) {}

  /** To be called after each event. */
  follow(state: State): void {
    const request = state.intent ? undefined : liveRequest(state);
    if (!request) return this.close();
    if (this.open) return;
    const { signal } = (this.open = new AbortController());
    const task = request.task === null ? null : liveTaskStatus(state, request.task);
    print('  ', ['yellow', request.headline]);
    if (canAsk()) this.latest = this.latest.then(() => this.converse(task, state, signal));
    else printNextSteps(wordNextSteps(request.nextSteps, state), (...spans) => print('  ', ...spans));
  }

  close(): void {
    this.open?.abort();
    this.open = null;
  }

  /** With no task, the question is which of a Scout's candidates to work on. */
  private async converse(task: TaskStatus | null, state: State, signal: AbortSignal): Promise<void> {
    const target = { task: task?.name, attempt: task?.attempts.at(-1)?.number };
    const change = task?.change;
    const choices = task
      ? '[a]pprove, [r]eject, [d]iff, [s]kip or [q]uit'
      : '[a]pprove the HIGH ones, positions such as 3,1, or [r]eject';
    while (!signal.aborted) {
      const answer = (await ask(`  ${choices}, then Enter: `, signal))?.trim().toLowerCase();
      if (answer === undefined) return;
      try {
        if (/^a(pprove)?$/.test(answer)) await this.command({ type: 'approve', ...target });
        else if (!task && /^\d[\d, ]*$/.test(answer))
          await this.command({ type: 'approve', candidates: answer.match(/\d+/g)?.map(Number) });
        else if (/^d(iff)?$/.test(answer) && change?.fileCount) await printDiff(this.root, [change.base, change.tree]);
        else if (/^d(iff)?$/.test(answer)) print('  No file has changed.');
        else if (/^r(eject)?$/.test(answer)) {
          const feedback = await ask('  What should change? ', signal);
          if (feedback?.trim()) await this.command({ type: 'reject', feedback, ...target });
          else if (feedback !== null) print('  A rejection needs feedback, so nothing was sent.');
        } else if (task && /^s(kip)?$/.test(answer)) print((await this.command({ type: 'skip', ...target })).message);
        else if (/^q(uit)?$/.test(answer)) await this.command({ type: 'stop' });
        else if (answer) print(`  "${answer}" is none of these.`);
      } catch (error) {
        printProblem(problemOf(error), false, state);
      }
    }
  }
}

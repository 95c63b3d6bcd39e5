// Every button, command and notification ends here.
import * as vscode from 'vscode';
import { problemOf } from '../../core/errors';
import type { Catalog } from '../specs/catalog';
import type { Panel } from '../panel/panel';
import type { Action, SetupAction } from '../panel/messages';
import type { LineComments } from '../review/comments';
import { noticeOf } from '../panel/views/notices';
import { withoutLinks } from '../words';
import type { Cli } from './cli';
import { read } from './open';
import type { Scouting } from './start-scout';
import type { Setup } from './setup';
import type { Starter } from './start';
import { steer } from './run-actions';
import type { Terminals } from './terminals';

export interface Parts {
  catalog: Catalog;
  cli: Cli;
  terminals: Terminals;
  starter: Starter;
  scouting: Scouting;
  setup: Setup;
  comments: LineComments;
  panel: Panel;
}

export class Actions {
  private readonly underway = new Set<string>();

  constructor(private readonly parts: Parts) {}

  /** Whether it was carried out. A failure has been shown to the person, and a second click is dropped. */
  async perform(action: Action): Promise<boolean> {
    const key = keyOf(action);
    if (this.underway.has(key)) return false;
    this.underway.add(key);
    try {
      return await this.route(action);
    } catch (error) {
      void this.report(error, action);
      return false;
    } finally {
      this.underway.delete(key);
    }
  }

  private async route(action: Action): Promise<boolean> {
    if (action.type === 'scout') return this.parts.scouting.start(action.origin);
    if (isSetup(action)) return this.parts.setup.perform(action).then(() => true);
    const spec = this.parts.catalog.get(specOf(action) ?? '');
    if (!spec) return false;
    switch (action.type) {
      case 'start':
      case 'start-red':
      case 'pause':
      case 'resume':
      case 'stop':
      case 'mode':
      case 'note':
      case 'run-task':
      case 'run-until':
      case 'skip':
      case 'reopen':
      case 'undo':
      case 'approve':
      case 'reject':
      case 'mine':
      case 'jobs':
      case 'scout-approve':
      case 'scout-reject':
      case 'spec-of-deferred':
        return steer(action, spec, this.parts);
      default:
        return read(action, spec, this.parts).then(() => true);
    }
  }

  private async report(error: unknown, action: Action): Promise<void> {
    const problem = problemOf(error);
    const { catalog } = this.parts;
    const [only, other] = catalog.repositories;
    const root = catalog.get(specOf(action) ?? '')?.location.root ?? (other ? undefined : only?.root);
    const notice = root === undefined ? null : noticeOf(problem, root);
    const ways = notice?.actions ?? [];
    const text = withoutLinks(notice?.text ?? `${problem.problem} ${problem.nextStep}`);
    const label = await vscode.window.showErrorMessage(text, ...ways.map((way) => way.label));
    const chosen = ways.find((way) => way.label === label);
    if (chosen) await this.perform(chosen.action);
  }
}

function isSetup(action: Action): action is SetupAction {
  return specOf(action) === undefined;
}

function specOf(action: Action): string | undefined {
  return 'file' in action ? action.file.spec : 'spec' in action ? action.spec : undefined;
}

/** Approve and Reject of one attempt exclude each other, as two clicks on one button do. */
function keyOf(action: Action): string {
  if ('question' in action) return JSON.stringify([action.spec, action.question]);
  const isVerdict = action.type === 'approve' || action.type === 'reject';
  return JSON.stringify(isVerdict ? [action.spec, action.task, action.attempt] : action);
}

// Every button, command and notification ends here.
import * as vscode from 'vscode';
import { problemOf } from '../../core/errors';
import type { Action, SetupAction } from '../panel/messages';
import { noticeOf } from '../panel/views/notices';
import { problemText, withoutLinks } from '../words';
import { performReading } from './open';
import type { Parts } from './parts';
import { performOnRun } from './run-actions';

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
      case 'run-task':
      case 'run-until':
      case 'skip':
      case 'reopen':
      case 'undo':
      case 'jobs':
      case 'command':
      case 'reply':
      case 'spec-of-deferred':
        return performOnRun(action, spec, this.parts);
      default:
        return performReading(action, spec, this.parts).then(() => true);
    }
  }

  private async report(error: unknown, action: Action): Promise<void> {
    const problem = problemOf(error);
    const { catalog } = this.parts;
    const [only, other] = catalog.repositories;
    const root = catalog.get(specOf(action) ?? '')?.location.root ?? (other ? undefined : only?.root);
    const notice = root === undefined ? null : noticeOf(problem, root);
    const ways = notice?.actions ?? [];
    const text = withoutLinks(notice?.text ?? problemText(problem));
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
  return JSON.stringify(action.type === 'reply' ? [action.spec, action.request] : action);
}

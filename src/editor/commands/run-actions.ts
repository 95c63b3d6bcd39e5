// The actions that change a run. One that no longer fits the state, as from a card that is out of date, does nothing.
import * as vscode from 'vscode';
import { failingChecks } from '../../core/checks';
import { isUserError, UserError } from '../../core/errors';
import { urgentPositions } from '../../core/scout/candidates';
import type { TaskState } from '../../core/state';
import { changeOf, isWorkable, labelOf, latestKeptWork, tasksInScope } from '../../core/tasks';
import { feedbackWith } from '../specs/drafts';
import { actionsOf, controlsOf, type Need, needOfTask, questionOf } from '../specs/standing';
import type { TrackedSpec } from '../specs/tracked-spec';
import type { RunAction } from '../panel/messages';
import type { TaskAction } from '../panel/view-types';
import { counted, firstLineOf } from '../words';
import type { Parts } from './actions';

export async function steer(action: RunAction, spec: TrackedSpec, parts: Parts): Promise<boolean> {
  parts.catalog.refresh(spec);
  const steering = new Steering(spec, parts);
  switch (action.type) {
    case 'start':
      return steering.start(() => parts.starter.start(spec));
    case 'start-red':
      return steering.start(() => parts.starter.continue(spec, ['--allow-red']));
    case 'resume':
    case 'pause':
    case 'stop':
      if (!controlsOf(spec).includes(action.type)) return false;
      return spec.isLive ? steering.send([action.type]) : steering.start(() => parts.starter.continue(spec));
    case 'mode':
      await parts.starter.rememberMode(spec, action.mode);
      return spec.isLive && steering.send(['mode', '--mode', action.mode]);
    case 'jobs':
      await parts.starter.rememberJobs(spec, action.jobs);
      return true;
    case 'spec-of-deferred':
      return parts.scouting.makeSpecOfDeferred(spec);
    case 'scout-approve':
    case 'scout-reject':
      return steering.answerScout(action);
    case 'note':
      return steering.send(['note', '--feedback-file', '-'], action.text);
    case 'approve':
    case 'reject':
    case 'mine': {
      const need = needOfTask(spec, action.task);
      if (need?.attempt.number !== action.attempt) return false;
      if (action.type === 'mine') return steering.send(['mine', '--task', need.task.unit.name, '--file', action.path]);
      return action.type === 'reject'
        ? steering.reject(need, action.feedback, action.remember)
        : steering.approve(need);
    }
    default: {
      const task = spec.state.tasks[action.task];
      return task !== undefined && actionsOf(spec, task).includes(action.type) && steering.onTask(action.type, task);
    }
  }
}

class Steering {
  constructor(
    private readonly spec: TrackedSpec,
    private readonly parts: Parts,
  ) {}

  async start(launch: () => Promise<void>): Promise<boolean> {
    this.parts.panel.follow();
    await launch();
    return true;
  }

  async send([command = '', ...args]: string[], input?: string): Promise<boolean> {
    const { spec, parts } = this;
    try {
      await parts.cli.json(spec.location.root, [command, spec.id, ...args], input);
      return true;
    } finally {
      parts.catalog.refresh(spec);
    }
  }

  async approve(need: Need): Promise<boolean> {
    const run = need.attempt.checkRuns.at(-1);
    const red = run ? failingChecks(run).map(({ command }) => command) : [];
    let refusal = red.length > 0 ? `Red: ${red.join(', ')}.` : null;
    if (refusal === null) {
      try {
        return await this.judge(need, ['approve']);
      } catch (error) {
        if (!isUserError(error) || error.code !== 'person-needed' || !error.nextStep.includes('--force')) throw error;
        refusal = error.problem;
      }
    }
    const question = `Approve task ${need.task.unit.name} although its checks are red?`;
    const detail = `${refusal} The task will be shown as forced and unverified.`;
    return (
      (await confirm(question, detail, 'Approve Anyway')) !== undefined && this.judge(need, ['approve', '--force'])
    );
  }

  async reject(need: Need, words: string, remember: boolean): Promise<boolean> {
    const feedback = feedbackWith(words, this.parts.comments.of(this.spec, need.task.key));
    if (!feedback) {
      throw new UserError('bad-argument', { problem: 'A rejection needs feedback.', nextStep: 'Say what to change.' });
    }
    return this.judge(need, ['reject', '--feedback-file', '-', ...(remember ? ['--remember'] : [])], feedback);
  }

  async answerScout(action: Extract<RunAction, { question: string }>): Promise<boolean> {
    const { spec, parts } = this;
    const question = questionOf(spec);
    if (question?.id !== action.question || !spec.state.scout) return false;
    if (action.type === 'scout-reject') await this.send(['reject', '--feedback-file', '-'], action.feedback);
    else if (question.kind === 'consent') await this.send(['approve', `--verify=${question.command}`]);
    else if (action.candidates.length > 0) await this.send(['approve', '--candidates', action.candidates.join(',')]);
    // With no list the urgent ones are taken, which is not what an empty choice means.
    else if (urgentPositions(spec.state.scout).length === 0) await this.send(['approve']);
    else return false;
    parts.panel.follow();
    await this.goOn();
    return true;
  }

  async onTask(action: TaskAction, task: TaskState): Promise<boolean> {
    const { spec, parts } = this;
    const { name } = task.unit;
    switch (action) {
      case 'run-task':
        return this.start(() => parts.starter.start(spec, ['--task', name]));
      case 'run-until':
        return this.start(() => parts.starter.start(spec, ['--until', name]));
      case 'skip':
        return this.skip(task);
      case 'reopen':
        return this.reopen(task);
      case 'undo': {
        const detail = `This takes back its tick and its change to ${filesOf(task)}. Your later edits are kept.`;
        const answer = await confirm(`Undo task ${firstLineOf(labelOf(task))}?`, detail, 'Undo Task');
        return answer !== undefined && this.send(['undo', '--task', name]);
      }
    }
  }

  private async judge({ task, attempt }: Need, args: string[], feedback?: string): Promise<boolean> {
    const { spec, parts } = this;
    const sent = parts.comments.of(spec, task.key);
    try {
      await this.send([...args, '--task', task.unit.name, '--attempt', String(attempt.number)], feedback);
    } catch (error) {
      // Another window or a terminal was faster.
      if (
        isUserError(error) &&
        error.code === 'not-now' &&
        needOfTask(spec, task.key)?.attempt.number !== attempt.number
      )
        return false;
      throw error;
    }
    parts.comments.remove(spec, sent);
    parts.panel.follow();
    await this.goOn();
    return true;
  }

  /** With no runner, a decision is only recorded, and it takes a run to go on from it. */
  private async goOn(): Promise<void> {
    const { spec, parts } = this;
    const { scout, run } = spec.state;
    // After its last candidate, a Scout loop still has its audit.
    const hasMore = scout ? !run?.end || run.superseded : tasksInScope(spec.state).some(isWorkable);
    if (!spec.isLive && hasMore) await parts.starter.continue(spec);
  }

  private async skip(task: TaskState): Promise<boolean> {
    const args = ['skip', '--task', task.unit.name];
    const wasWaiting = needOfTask(this.spec, task.key) !== null;
    if (task.work && changeOf(task.work)?.fileCount) {
      // A worktree's files are not in the working tree, so there is nothing to keep.
      const keep = task.work.worktree ? [] : ['Skip and Keep Files'];
      const detail = `It stays unticked. Its change to ${filesOf(task)} is set aside${keep.length > 0 ? ', unless you keep it' : ''}.`;
      const answer = await confirm(`Skip task ${firstLineOf(labelOf(task))}?`, detail, 'Skip', ...keep);
      if (answer === undefined) return false;
      if (answer !== 'Skip') args.push('--keep');
    }
    await this.send(args);
    if (wasWaiting) await this.goOn();
    return true;
  }

  private async reopen(task: TaskState): Promise<boolean> {
    const { spec, parts } = this;
    const comments = parts.comments.of(spec, task.key);
    const words = await vscode.window.showInputBox({
      title: `Reopen task ${task.unit.name}`,
      prompt: `What should its next builder change?${comments.length > 0 ? ' Your line comments go along.' : ''}`,
      ignoreFocusOut: true,
      validateInput: (text) => (feedbackWith(text, comments) ? null : 'The builder needs to know what to change.'),
    });
    if (words === undefined) return false;
    await this.send(['reopen', '--task', task.unit.name, '--feedback-file', '-'], feedbackWith(words, comments));
    parts.comments.remove(spec, comments);
    return true;
  }
}

function filesOf(task: TaskState): string {
  const work = latestKeptWork(task);
  return counted((work && changeOf(work)?.fileCount) ?? 0, 'file');
}

function confirm(question: string, detail: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showWarningMessage(question, { modal: true, detail }, ...buttons);
}

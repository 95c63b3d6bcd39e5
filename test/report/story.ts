// Writes a journal as a run would, so that tests get their states from the real fold.
import type { CheckPurpose, NewEvent } from '../../src/core/events';
import type { CheckResult, FileChange, Flag } from '../../src/core/evidence';
import { apply } from '../../src/core/fold';
import type { TaskRef, Unit } from '../../src/core/units';

import { DEFAULT_SETTINGS } from '../../src/core/settings';
import { type AgentEnd, EMPTY_STATE, type RoleName, type State } from '../../src/core/state';
import { attemptsOf } from '../../src/core/tasks';
import { NO_USAGE, type Usage } from '../../src/core/usage';
import type { ReportInput } from '../../src/report/model';
import type { Box } from '../../src/status/criteria';
import { specStatusOf } from '../../src/status/spec';

export interface Planned {
  title: string;
  /** A title that starts with `*` is optional. */
  subtasks?: string[];
  done?: boolean;
  optional?: boolean;
}

type Check = Partial<CheckResult>;

export class Story {
  state: State = EMPTY_STATE;
  /** In local time, so that what the reports print is the same in every zone. */
  private clock = new Date(2026, 2, 9, 9, 0, 0).getTime();
  private task = 0;
  private attempt = 0;
  private readonly boxes: Box[] = [];

  constructor(plan: (string | Planned)[]) {
    const units = plan.map((each, key): Unit => {
      const {
        title,
        subtasks = [],
        done = false,
        optional = false,
      } = typeof each === 'string' ? { title: each } : each;
      const name = String(key + 1);
      const status = done ? 'done' : 'open';
      const boxes = [title, ...subtasks].map((text, index) => ({
        name: index === 0 ? name : `${name}.${index}`,
        title: index === 0 ? text : text.replace(/^\*/, ''),
        optional: index === 0 ? optional : text.startsWith('*'),
        status,
        unit: key,
      }));
      this.boxes.push(...boxes);
      const parts = done ? [] : boxes.filter((box, index) => index === 0 || !box.optional).map(refOf);
      return { id: name, name, title, parts, optional, checkpoint: false, expects: null };
    });
    this.emit({ type: 'plan-read', digest: 'plan', units }).run();
  }

  get now(): string {
    return new Date(this.clock).toISOString();
  }

  emit(event: NewEvent): this {
    this.state = apply(this.state, { ...event, at: this.now });
    return this;
  }

  after(seconds: number): this {
    this.clock += seconds * 1000;
    return this;
  }

  run(): this {
    const settings = { ...DEFAULT_SETTINGS, agent: 'claude', reviewer: 'codex' };
    return this.emit({ type: 'run-started', settings, only: null, until: null, tree: 't', head: 't' });
  }

  /** `number` is the task's name. With a slot it starts in a worktree. */
  start(number: number, slot?: number): this {
    const side = slot === undefined ? undefined : { slot, tree: 't' };
    return this.turnTo(number).emit({ type: 'task-started', task: this.task, branch: 'main', text: '', side });
  }

  turnTo(number: number): this {
    this.task = number - 1;
    this.attempt = attemptsOf(this.state.tasks[this.task]!).length;
    return this;
  }

  /** Turns the clock back, so that what is told next happened meanwhile. */
  meanwhile(secondsAgo: number): this {
    return this.after(-secondsAgo);
  }

  land(): this {
    const { change } = attemptsOf(this.state.tasks[this.task]!).at(-1)!;
    return this.emit({ type: 'landing-started', task: this.task, from: 'a', to: 'b' })
      .emit({ type: 'task-landed', task: this.task, tree: 't', missed: [] })
      .emit({ type: 'change-measured', ...this.where, change: change! });
  }

  /** A Scout, Planner or Critic works for 30 seconds and 25 cents, and gives this answer. */
  consult(role: RoleName, answer: NewEvent, agent = 'codex'): this {
    const end = { message: '', resetAt: null, usage: spent(1000, 0.25), denied: [], connected: true, tree: null };
    this.emit({ type: 'agent-started', task: null, role, agent, model: null, tree: 't', log: 'agent.log' });
    return this.after(30)
      .emit(answer)
      .emit({ type: 'agent-ended', task: null, role, outcome: 'finished', ...end, moved: [] });
  }

  startBuilder(): this {
    this.attempt = attemptsOf(this.state.tasks[this.task]!).length + 1;
    return this.emit({ type: 'attempt-started', ...this.where, tree: 't', text: '' }).startAgent('builder');
  }

  build(message = 'Built.', { seconds = 60, usage = NO_USAGE, files = ['src/a.ts'], flags = [] as Flag[] } = {}): this {
    this.startBuilder().after(seconds).endAgent('builder', { message, usage });
    const changes = files.map((path, index): FileChange => ({
      path,
      status: index % 2 ? 'added' : 'modified',
      added: path.length * 3,
      removed: index % 2 ? 0 : 4,
    }));
    const change = {
      base: 'b',
      tree: 't',
      files: changes,
      fileCount: files.length,
      flags,
      editedTests: [],
      outside: [],
    };
    return this.emit({ type: 'change-measured', ...this.where, change });
  }

  check(checks: Check[] = [{}], purpose: CheckPurpose = 'attempt'): this {
    const green = { command: 'npm test', detected: true, status: 'green', exitCode: 0, durationMs: 10_000 } as const;
    const results = checks.map((check) => ({ ...green, output: '', log: 'check.log', ...check }));
    return this.emit({ type: 'checks-started', purpose, task: this.task, commands: [] })
      .after(results.reduce((sum, { durationMs }) => sum + durationMs / 1000, 0))
      .emit({ type: 'checks-ended', purpose, task: this.task, tree: 't', results, wrote: [] });
  }

  review(approved = true, feedback = '', { seconds = 20, usage = NO_USAGE } = {}): this {
    this.startAgent('reviewer').after(seconds);
    this.emit({ type: 'verdict', ...this.where, by: 'reviewer', approved, feedback, force: false });
    return this.endAgent('reviewer', { usage });
  }

  person(approved: boolean, feedback = '', force = false): this {
    return this.emit({ type: 'verdict', ...this.where, by: 'person', approved, feedback, force });
  }

  fail(kind: 'checks' | 'reviewer' | 'flagged', feedback = ''): this {
    return this.emit({ type: 'attempt-failed', ...this.where, failure: { kind, feedback } });
  }

  learn(text: string, kind: 'correction' | 'pattern' = 'correction'): this {
    return this.emit({ type: 'learned', ...this.where, kind, text, by: 'builder' });
  }

  /** Ticks all that is open, but for the boxes named. */
  tick(...except: string[]): this {
    const { parts } = this.state.tasks[this.task]!.unit;
    const boxes = parts.filter(({ name }) => !except.includes(name));
    for (const box of this.boxes) if (boxes.some(({ name }) => name === box.name)) box.status = 'done';
    const left = parts.filter((part) => !boxes.includes(part));
    this.emit({ type: 'tick-started', task: this.task, boxes, left });
    return this.emit({ type: 'task-ticked', task: this.task, commit: null });
  }

  finish(number: number, message?: string): this {
    return this.start(number).build(message).check().review().tick();
  }

  end(outcome: 'complete' | 'idle' | 'blocked' | 'limit', reason = '', nextStep: string | null = null): this {
    return this.emit({ type: 'run-ended', outcome, reason, nextStep, done: outcome === 'complete' });
  }

  status(isLive = false) {
    return specStatusOf(this.state, { isLive, now: this.now });
  }

  input({
    live = false,
    state = this.state,
    ...overrides
  }: Partial<ReportInput> & { live?: boolean } = {}): ReportInput {
    return {
      spec: { name: 'shop', path: '.kiro/specs/shop/tasks.md' },
      state,
      status: specStatusOf(state, { isLive: live, now: this.now, person: 'a person' }),
      criteria: [],
      boxes: this.boxes,
      diffs: new Map(),
      memory: { corrections: [], patterns: [] },
      mask: (text) => text,
      now: this.now,
      ...overrides,
    };
  }

  get where(): { task: number; attempt: number } {
    return { task: this.task, attempt: this.attempt };
  }

  startAgent(role: RoleName): this {
    const agent = role === 'builder' ? 'claude' : 'codex';
    return this.emit({ type: 'agent-started', ...this.where, role, agent, model: null, tree: 't', log: 'agent.log' });
  }

  endAgent(role: RoleName, end: Partial<AgentEnd>): this {
    const rest = { message: '', resetAt: null, usage: NO_USAGE, denied: [], connected: true, tree: null };
    return this.emit({ type: 'agent-ended', ...this.where, role, outcome: 'finished', ...rest, ...end });
  }
}

const refOf = ({ name, title }: Box): TaskRef => ({ id: name, name, title });

export function spent(inputTokens: number, costUsd: number | null): Usage {
  return { inputTokens, outputTokens: Math.round(inputTokens / 20), costUsd, credits: null };
}

export const RED: Check = { status: 'red', exitCode: 1, output: '1 test failed' };

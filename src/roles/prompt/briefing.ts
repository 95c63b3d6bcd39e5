// What the builder and the reviewer are both told about a task.
import { expectsRed } from '../../core/checks';
import { positionOf } from '../../core/scout/candidates';
import type { Candidate, IterationPlan } from '../../core/scout/types';
import type { Attempt, Handback } from '../../core/state';
import type { PromptSources } from '../role';

export interface Briefing extends PromptSources {
  task: NonNullable<PromptSources['task']>;
  expectsRed: boolean;
  /** In a Scout loop, these replace the task's text. */
  scout: { goal: string; candidate: Candidate; plan: IterationPlan } | null;
  attempt: Attempt;
  /** The attempts at this task before this one, oldest first. */
  earlier: Attempt[];
  /** What is left to a person in this attempt, so far. */
  handbacks: Handback[];
}

export function briefingOf(sources: PromptSources): Briefing {
  const { state, task } = sources;
  const attempts = task?.work?.attempts ?? [];
  const attempt = attempts.at(-1);
  if (!task || !attempt) throw new Error('This role needs an attempt at a task.');
  const candidate = state.scout?.candidates[positionOf(task) - 1];
  const { plan, handbacks } = attempt;
  return {
    ...sources,
    task,
    expectsRed: expectsRed(state, task),
    scout: state.scout && candidate && plan ? { goal: state.scout.goal, candidate, plan } : null,
    attempt,
    earlier: [...((task.redoReason && task.past.at(-1)?.attempts) || []), ...attempts.slice(0, -1)],
    handbacks,
  };
}

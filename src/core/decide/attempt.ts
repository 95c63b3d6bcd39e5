// One attempt, from its builder to its tick.
import { failingChecks, needsFinalChecks } from '../checks';
import { isAllHandedBack, isQuestion } from '../dock';
import type { Change } from '../evidence';
import { builderFeedback, checksFeedback, EMPTY_FEEDBACK, flagsFeedback } from '../feedback';
import type { AgentEnd, Attempt, Block, CheckRun, Failure, Run, State } from '../state';
import type { StartedTask } from '../tasks';
import { noVerdictBlock } from './blocks';
import { holdAgent, holdBuilder } from './limits';
import { record, type Step, WAIT } from './step';

const MAX_SILENT_REVIEWS = 2;

export function continueAttempt(state: State, run: Run, task: StartedTask, attempt: Attempt): Step {
  const { key } = task;
  const at = { task: key, attempt: attempt.number };
  const fail = (failure: Failure): Step => record({ type: 'attempt-failed', ...at, failure });
  const block = (cause: Block): Step => record({ type: 'task-blocked', task: key, block: cause });
  const { review } = attempt;

  const build = finishedBuild(attempt);
  if (!build && !review) return holdBuilder(state, run) ?? { type: 'build', task: key };
  const change = currentChange(attempt);
  if (!change) return { type: 'measure', task: key };
  if (attempt.awaitingSince) return WAIT;
  if (review && !review.approved) {
    const { feedback } = review;
    return isQuestion(feedback) ? block({ kind: 'question', reason: feedback }) : fail({ kind: 'reviewer', feedback });
  }

  const fault = faultOf(run, task, attempt, change);
  if (fault) return fail(fault);
  const checks = currentChecks(task, attempt);
  if (!checks) return check(state, task);
  const red = failingChecks(checks);
  if (red.length > 0) return fail({ kind: 'checks', feedback: checksFeedback(red) });

  if (run.settings.reviewer !== null && !review) {
    if (attempt.silentReviews >= MAX_SILENT_REVIEWS) return block(noVerdictBlock(attempt));
    return holdAgent(state, run) ?? { type: 'review', task: key };
  }
  if (!attempt.observed) return { type: 'observe', task: key };
  // The person reviews a task once its change is in the main tree, and has been checked there.
  if (run.settings.mode === 'manual' && !task.work.worktree) return record({ type: 'review-requested', ...at });
  if (attempt.stillChanging === 'own') {
    return block({ kind: 'restless', reason: 'Its files kept changing while they were being reviewed.' });
  }
  return { type: task.work.worktree ? 'start-landing' : 'start-tick', task: key };
}

/** A person's approval stands in for the reviewer's and overrules flags, but only `--force` overrules the checks. */
export function carryOutApproval(
  state: State,
  task: StartedTask,
  attempt: Attempt,
  approval: NonNullable<Attempt['approval']>,
): Step {
  const refuse = (reason: string): Step =>
    record({ type: 'approval-refused', task: task.key, attempt: attempt.number, reason });
  if (task.work.worktree) return { type: 'start-landing', task: task.key };
  if (!attempt.observed && attempt.rechecks === 0) return { type: 'observe', task: task.key };
  if (!currentChange(attempt)) return { type: 'measure', task: task.key };
  const checks = currentChecks(task, attempt);
  const red = checks ? failingChecks(checks) : [];
  // The person may have mended something that no snapshot holds, such as a missing dependency.
  const deservesRetry = red.length > 0 && !approval.force && attempt.checkRuns.length === approval.earlierCheckRuns;
  if (!checks || deservesRetry) return check(state, task);
  if (red.length > 0 && !approval.force) return refuse(checksFeedback(red));
  if (!attempt.observed) return { type: 'observe', task: task.key };
  if (attempt.stillChanging === 'own') return refuse('Its files kept changing while they were being checked.');
  return { type: 'start-tick', task: task.key };
}

function check(state: State, task: StartedTask): Step {
  return { type: 'check', purpose: 'attempt', task: task.key, final: needsFinalChecks(state, task) };
}

function finishedBuild(attempt: Attempt): AgentEnd | undefined {
  const end = attempt.agents.findLast(({ role }) => role === 'builder')?.end;
  return end?.outcome === 'finished' || end?.outcome === 'failed' ? end : undefined;
}

function currentChange({ change, tree }: Attempt): Change | undefined {
  return change?.tree === tree ? change : undefined;
}

function currentChecks({ work }: StartedTask, { checkRuns, outdatedChecks, tree }: Attempt): CheckRun | undefined {
  const checks = checkRuns.slice(outdatedChecks).at(-1);
  return checks?.tree === tree && checks.inWorktree === (work.worktree !== null) ? checks : undefined;
}

/** What fails an attempt before any check is run. */
function faultOf(run: Run, task: StartedTask, attempt: Attempt, change: Change): Failure | null {
  const build = finishedBuild(attempt);
  const crash = build?.outcome === 'failed' ? builderFeedback(build) : null;
  const flags = change.flags.filter(({ named }) => !named);
  if (flags.length > 0)
    return { kind: 'flagged', feedback: [flagsFeedback(flags, change), crash ?? []].flat().join('\n\n') };
  if (crash !== null) return { kind: 'builder', feedback: crash };
  const isUnexplained =
    change.fileCount === 0 && run.settings.reviewer === null && !isAllHandedBack(task.work, attempt);
  return isUnexplained ? { kind: 'empty', feedback: EMPTY_FEEDBACK } : null;
}

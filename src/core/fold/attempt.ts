import type { AttemptEvent, EventOf } from '../events';
import { fingerprintOf } from '../fingerprint';
import type { Attempt, Failure, Lesson, State, Time, Verdict } from '../state';
import { taskAt } from '../tasks';
import { afterAgent, agentEndOf, extendDefaultLimit, supersede, updateRun } from './run';
import { markForWithdrawal, updateAttempt, updateScout, updateWork } from './update';

/** The tree may move under a review this often before the loop stops following it. */
const MAX_RECHECKS = 2;

export function applyToAttempt(state: State, event: AttemptEvent & { at: Time }): State {
  const { task: key, at } = event;
  const update = (change: (attempt: Attempt) => Partial<Attempt>): State => updateAttempt(state, key, change);
  switch (event.type) {
    case 'attempt-started':
      return startAttempt(state, event);
    case 'agent-started': {
      const { role, agent, model, tree, log } = event;
      const inWorktree = Boolean(taskAt(state, key).work?.worktree);
      return update(({ agents }) => ({
        agents: [...agents, { role, agent, model, tree, log, inWorktree, startedAt: at, end: null }],
      }));
    }
    case 'agent-ended':
      return updateRun(
        update((attempt) => endAgent(attempt, event)),
        (run) => afterAgent(run, event),
      );
    case 'change-measured': {
      const measured = update(() => ({ change: event.change }));
      if (event.change.flags.every(({ named }) => named)) return measured;
      return markForWithdrawal(measured, (lesson) => lesson.task === key && lesson.attempt === event.attempt);
    }
    case 'verdict':
      return applyVerdict(state, event);
    case 'handed-back':
      return update(({ handbacks }) => ({
        handbacks: [...handbacks.filter(({ name }) => name !== event.handback.name), event.handback],
      }));
    case 'learned': {
      const { kind, text, by, attempt } = event;
      return { ...state, lessons: [...state.lessons, { kind, text, by, task: key, attempt, standing: 'kept' }] };
    }
    case 'tree-observed':
      return update((attempt) => observe(attempt, event));
    case 'review-requested':
      return update(() => ({ awaitingSince: at }));
    case 'approval-refused':
      return update(() => ({ approval: null }));
    case 'attempt-failed':
      return updateWork(fail(state, key, at, event.failure), key, ({ failures }) => ({
        failures: [...failures, fingerprintOf(event.failure)],
      }));
  }
}

function startAttempt(state: State, { task: key, attempt: number, tree, text, at }: EventOf<'attempt-started'>): State {
  const attempt: Attempt = {
    number,
    startedAt: at,
    endedAt: null,
    notes: state.notes,
    plan: state.scout?.plan ?? null,
    agents: [],
    tree,
    change: null,
    checkRuns: [],
    outdatedChecks: 0,
    verdicts: [],
    review: null,
    approval: null,
    silentReviews: 0,
    observed: false,
    rechecks: 0,
    stillChanging: null,
    awaitingSince: null,
    handbacks: keptHandbacks(taskAt(state, key).work?.attempts.at(-1)),
    failure: null,
  };
  const { parts } = taskAt(state, key).unit;
  const taken = updateScout({ ...state, notes: [] }, () => ({ plan: null, isChecked: false, isApproved: false }));
  return updateWork(taken, key, ({ attempts }) => ({
    text,
    parts,
    attempts: [...attempts, attempt],
  }));
}

/** A step that was left to a person stays so, unless someone has rejected the attempt, perhaps for that very reason. */
function keptHandbacks(previous: Attempt | undefined): Attempt['handbacks'] {
  const wasRejected = previous?.verdicts.some(({ by, approved }) => by !== 'builder' && !approved);
  return previous && !wasRejected ? previous.handbacks : [];
}

function endAgent(attempt: Attempt, event: EventOf<'agent-ended'>): Partial<Attempt> {
  const end = agentEndOf(event);
  const { outcome, tree } = end;
  const agents = attempt.agents.map((agent) => (agent.end ? agent : { ...agent, end }));
  if (event.role === 'builder') return { agents, tree: tree ?? attempt.tree, change: null };
  const wasSilent = !attempt.review && (outcome === 'finished' || outcome === 'failed');
  return { agents, silentReviews: attempt.silentReviews + (wasSilent ? 1 : 0) };
}

function applyVerdict(before: State, { task: key, at, by, approved, feedback, force }: EventOf<'verdict'>): State {
  const verdict: Verdict = { at, by, approved, feedback, force };
  const state = updateAttempt(before, key, ({ verdicts }) => ({ verdicts: [...verdicts, verdict], observed: false }));
  if (by !== 'person') {
    const judged = updateAttempt(state, key, () => ({ review: verdict, silentReviews: 0 }));
    // A reviewer that rejects a lesson quotes it.
    const isQuoted = ({ task, by: teacher, text }: Lesson): boolean =>
      task === key && teacher === 'builder' && feedback.includes(text);
    return approved || by !== 'reviewer' ? judged : markForWithdrawal(judged, isQuoted);
  }
  if (approved)
    return updateAttempt(state, key, ({ checkRuns }) => ({
      approval: { ...verdict, earlierCheckRuns: checkRuns.length },
      rechecks: 0,
      stillChanging: null,
    }));
  const block = taskAt(state, key).work?.block;
  const answers =
    block?.kind === 'question' ? [...state.answers, { question: block.reason, answer: feedback }] : state.answers;
  const rejected = fail({ ...state, answers }, key, at, { kind: 'person', feedback });
  return supersede(extendDefaultLimit(updateWork(rejected, key, () => ({ block: null, failures: [] }))));
}

/** An attempt that had failed before the person rejected it keeps that failure; their words are in its verdicts. */
function fail(state: State, key: number, at: Time, failure: Failure): State {
  return updateAttempt(state, key, (attempt) => ({
    failure: attempt.failure ?? failure,
    endedAt: attempt.endedAt ?? at,
  }));
}

function observe(attempt: Attempt, { tree, moved }: EventOf<'tree-observed'>): Partial<Attempt> {
  if (!moved) return { observed: true };
  if (attempt.rechecks >= MAX_RECHECKS) return { observed: true, stillChanging: moved };
  // A person who approves has seen their own edits, but the reviewer has not.
  const review = moved === 'own' && !attempt.approval ? null : attempt.review;
  return { tree, review, rechecks: attempt.rechecks + 1, observed: false };
}

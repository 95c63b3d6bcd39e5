// What only a Scout loop has: its candidates, its iterations and the Critic's verdict.
import { isUrgent, urgentPositions } from '../core/scout/candidates';
import type { Candidate } from '../core/scout/types';
import type { Scout } from '../core/state';
import { count } from '../text/format';
import { type CheckRunStatus, checkRunStatusOf } from './checks';
import type { Context } from './context';
import { type Label, label } from './labels';
import type { TaskStatus } from './task';

export interface ScoutStatus extends Pick<Scout, 'goal' | 'findings' | 'chosen' | 'plan'> {
  /** `nothing-to-do`: no candidate was HIGH, blocking or picked. */
  stage: 'scouting' | 'choosing' | 'nothing-to-do' | 'working';
  /** In the Scout's order. */
  candidates: CandidateStatus[];
  /** Those that are worked on, or would be by default, in that order. */
  workOrder: CandidateStatus[];
  deferred: number;
  baseline: CheckRunStatus | null;
  finalChecks: CheckRunStatus[];
  /** The Critic's verdict on the work as it is now. A rejection stands until the Critic approves. */
  criticVerdict: 'approved' | 'rejected' | null;
}

export interface CandidateStatus extends Candidate {
  position: number;
  /** With "blocking", if it is. */
  rank: string;
  isUrgent: boolean;
  isDeferred: boolean;
  label: Label;
  task: TaskStatus | null;
}

/** `tasks` are all that the loop has had. */
export function scoutStatusOf(scout: Scout, tasks: readonly TaskStatus[], { state }: Context): ScoutStatus {
  const { findings, chosen, baseline } = scout;
  const wanted = chosen ?? urgentPositions(scout);
  const candidates = scout.candidates.map((candidate, index): CandidateStatus => {
    const position = index + 1;
    const known = tasks.find(({ id }) => id === String(position));
    const task = known && state.order.includes(known.key) ? known : null;
    const isDeferred = !wanted.includes(position);
    const otherwise = isDeferred ? 'Deferred' : known ? 'Removed from the list' : chosen ? 'Open' : 'Proposed';
    return {
      ...candidate,
      position,
      isDeferred,
      task,
      rank: candidate.blocking ? `${candidate.priority}, blocking` : candidate.priority,
      isUrgent: isUrgent(candidate),
      label: task?.label ?? label(otherwise, 'neutral'),
    };
  });
  const critique = state.agents.findLast(({ verdict }) => verdict && verdict.kind !== 'question')?.verdict;
  return {
    ...scout,
    candidates,
    workOrder: wanted.flatMap((position) => candidates[position - 1] ?? []),
    stage: findings === null ? 'scouting' : !chosen ? 'choosing' : chosen.length === 0 ? 'nothing-to-do' : 'working',
    deferred: candidates.filter(({ isDeferred }) => isDeferred).length,
    baseline: baseline && checkRunStatusOf(baseline),
    finalChecks: scout.finalChecks.map(checkRunStatusOf),
    criticVerdict: scout.isApproved ? 'approved' : critique?.kind === 'rejection' ? 'rejected' : null,
  };
}

/** `progress` says how many candidates are done. */
export function scoutHeadline({ stage, criticVerdict, deferred }: ScoutStatus, progress: string): string {
  if (stage === 'scouting') return 'The Scout has not reported yet.';
  if (stage === 'choosing') return 'The Scout has reported, and no candidate is chosen yet.';
  const critic = {
    approved: 'The Critic approves.',
    rejected: 'The Critic objected, and has not approved since.',
    none: 'The Critic has not approved yet.',
  }[criticVerdict ?? 'none'];
  const lead = stage === 'working' ? `${progress} ${critic}` : 'Nothing was changed.';
  return deferred > 0 ? `${lead} ${count(deferred, 'candidate is', 'candidates are')} deferred.` : lead;
}

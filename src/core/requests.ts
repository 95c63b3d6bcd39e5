// What the loop is asking of the person. Commands and everything that is shown go by these two functions.
import { agentOn } from './agents';
import type { RoleName, State, TaskState } from './state';
import { isAwaitingReview, isUnfinished } from './tasks';

export type TaskRequest = 'review' | 'question' | 'blocked';

export function taskRequestOf(state: State, task: TaskState): TaskRequest | null {
  if (!isUnfinished(state, task)) return null;
  const { block } = task.work;
  if (block) return block.kind === 'question' ? 'question' : 'blocked';
  return isAwaitingReview(task.work) ? 'review' : null;
}

/** A request that is about no one task. Only a Scout loop asks for a choice or for consent. */
export type SpecRequest =
  | { kind: 'question'; role: RoleName; text: string }
  | { kind: 'choice' }
  | { kind: 'consent'; command: string; caution: string };

export function specRequestOf(state: State): SpecRequest | null {
  const { halt, scout } = state;
  if (agentOn(state, null)) return null;
  if (halt?.kind === 'question') return { kind: 'question', role: halt.role, text: halt.reason };
  if (!scout) return null;
  if (scout.isChoosing) return { kind: 'choice' };
  const { verify = null, caution = null } = scout.plan ?? {};
  const needsConsent = verify !== null && caution !== null && !scout.consented.includes(verify);
  return needsConsent ? { kind: 'consent', command: verify, caution } : null;
}

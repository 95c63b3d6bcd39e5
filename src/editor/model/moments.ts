// The moments of a run that are worth a notification.
import { firstLineOf, titleOf } from '../views/words';
import { needOf, specStateOf } from './standing';
import type { TrackedSpec } from './tracked-spec';

export interface Moment {
  /** The same for as long as it is the same moment, so that it is announced once. */
  id: string;
  kind: 'review' | 'question' | 'blocked' | 'held' | 'interrupted' | 'limit' | 'finished';
  text: string;
}

export function momentOf(spec: TrackedSpec): Moment | null {
  const { name } = spec.location;
  const { run } = spec.state;
  if (!run || spec.isStarting) return null;
  const state = specStateOf(spec);
  const need = needOf(spec);
  const reason = firstLineOf(spec.status.reason ?? '', 240);
  const ofRun = (kind: Moment['kind'], text: string): Moment => ({ id: `${kind} ${run.startedAt}`, kind, text });
  if (state === 'interrupted') return ofRun('interrupted', `${name} was interrupted. ${reason}`);
  if (need) {
    const task = `Task ${need.task.unit.name} of ${name}`;
    const why = firstLineOf(need.task.work.block?.reason.replace(/^BLOCKED:\s*/, '') ?? '', 240);
    const texts = {
      review: `${task} awaits your review: ${firstLineOf(titleOf(need.task.unit))}`,
      question: `${task} has a question: ${why}`,
      blocked: `${task} is blocked: ${why}`,
    };
    return { id: `${need.kind} ${need.task.key} ${need.attempt.number}`, kind: need.kind, text: texts[need.kind] };
  }
  if (!run.end || run.superseded) return null;
  const { tasks } = spec.status;
  const progress = `${tasks.filter((task) => task.state === 'done').length} of ${tasks.length} tasks are done`;
  const unverified = tasks.filter((task) => task.state === 'done' && !task.verified && !task.tickedByHand).length;
  const caveat = unverified > 0 ? `, ${unverified} of them unverified` : '';
  switch (run.end.outcome) {
    case 'complete':
      return ofRun('finished', `${name} is complete: ${progress}${caveat}.`);
    case 'idle':
      return ofRun('finished', `The run of ${name} has ended: ${progress}${caveat}.`);
    case 'blocked':
      return ofRun('held', `${name} needs you: ${firstLineOf(run.end.reason, 240)}`);
    case 'limit':
      return ofRun('limit', `${name} has reached a limit: ${firstLineOf(run.end.reason, 240)}`);
    default:
      return null;
  }
}

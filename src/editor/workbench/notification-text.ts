// The moments of a run that are worth a notification.
import { firstLineOf, nameOf, taskTitleOf, withoutMarker } from '../words';
import { needOf, questionOf, specStateOf } from '../specs/standing';
import type { TrackedSpec } from '../specs/tracked-spec';

export interface Moment {
  /** The same for as long as it is the same moment, so that it is announced once. */
  id: string;
  kind: 'review' | 'choice' | 'question' | 'blocked' | 'held' | 'interrupted' | 'limit' | 'finished';
  text: string;
}

export function momentOf(spec: TrackedSpec): Moment | null {
  const { run, scout } = spec.state;
  const name = scout ? `"${firstLineOf(nameOf(spec), 60)}"` : nameOf(spec);
  if (!run || spec.isStarting) return null;
  const state = specStateOf(spec);
  const need = needOf(spec);
  const reason = firstLineOf(spec.status.reason ?? '', 240);
  const ofRun = (kind: Moment['kind'], text: string): Moment => ({ id: `${kind} ${run.startedAt}`, kind, text });
  if (state === 'interrupted') return ofRun('interrupted', `${name} was interrupted. ${reason}`);
  if (need) {
    const task = `Task ${need.task.unit.name} of ${name}`;
    const why = firstLineOf(withoutMarker(need.task.work.block?.reason ?? ''), 240);
    const texts = {
      review: `${task} awaits your review: ${firstLineOf(taskTitleOf(spec.state, need.task))}`,
      question: `${task} has a question: ${why}`,
      blocked: `${task} is blocked: ${why}`,
    };
    return { id: `${need.kind} ${need.task.key} ${need.attempt.number}`, kind: need.kind, text: texts[need.kind] };
  }
  const question = questionOf(spec);
  const loop = `The Scout loop ${name}`;
  switch (question?.kind) {
    case 'choice':
      return { id: question.id, kind: 'choice', text: `${loop} has candidates for you to choose from.` };
    case 'consent':
      // A command that is cut short here could pass for a harmless one, so only the card shows it.
      return { id: question.id, kind: 'held', text: `${loop} needs your consent to run a command.` };
    case 'question': {
      const text = `${loop} has a question: ${firstLineOf(withoutMarker(question.text), 240)}`;
      return { id: question.id, kind: 'question', text };
    }
    case undefined:
  }
  if (!run.end || run.superseded) return null;
  if (scout && (run.end.outcome === 'complete' || run.end.outcome === 'idle'))
    return ofRun('finished', `${loop} has ended. ${firstLineOf(run.end.reason, 240)}`);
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

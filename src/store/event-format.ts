// How an event is spelled in the journal and by `run --json`. A Scout loop was released with names of its own for what
// its agents do outside a task. Scripts and stored journals depend on those names, and the fold never sees them.
import type { LoopEvent } from '../core/events';
import type { State } from '../core/state';

/** Each line of the journal carries this as `v`. */
export const FORMAT_VERSION = 1;

export type StoredEvent = { type: string } & Record<string, unknown>;

export function toStored(event: LoopEvent, { scout }: State): StoredEvent {
  const isAgentEvent = event.type === 'agent-started' || event.type === 'agent-ended' || event.type === 'verdict';
  if (!scout || !isAgentEvent || event.task !== null) return { ...event };
  if (event.type === 'verdict' && event.by === 'person')
    return { type: 'scout-sent-back', feedback: event.feedback, at: event.at };
  return { ...event, type: `scout-${event.type}`, task: undefined, force: undefined };
}

export function fromStored(stored: StoredEvent): LoopEvent {
  const verdict = { type: 'verdict', task: null, force: false };
  const renamed: Record<string, object | undefined> = {
    'scout-agent-started': { type: 'agent-started', task: null },
    'scout-agent-ended': { type: 'agent-ended', task: null },
    'scout-verdict': verdict,
    'scout-sent-back': { ...verdict, by: 'person', approved: false },
  };
  return { ...stored, ...renamed[stored.type] } as LoopEvent;
}

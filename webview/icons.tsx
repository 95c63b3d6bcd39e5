// Shape and label carry a state. Colour only repeats it.
import type { VNode } from 'preact';
import type { SpecState, SpecView, TaskView, Tone } from '../src/editor/panel/view-types';

export type Look = readonly [icon: string, tone: Tone];

const SPEC_ICONS: Record<SpecState, string> = {
  idle: 'checklist',
  starting: 'loading',
  running: 'loading',
  'awaiting-review': 'eye',
  'rate-limited': 'watch',
  paused: 'debug-pause',
  blocked: 'error',
  limit: 'dashboard',
  stopped: 'circle-slash',
  interrupted: 'warning',
  complete: 'pass-filled',
  unreadable: 'error',
};

const TASK_ICONS: Record<TaskView['state'], string> = {
  open: 'circle-large-outline',
  running: 'loading',
  'awaiting-review': 'eye',
  blocked: 'error',
  skipped: 'debug-step-over',
  'handed-back': 'person',
  done: 'pass-filled',
};

export const TONE_LOOKS: Record<Tone, Look> = {
  live: ['loading', 'live'],
  passed: ['check', 'passed'],
  failed: ['close', 'failed'],
  warning: ['warning', 'warning'],
  waiting: ['eye', 'waiting'],
  neutral: ['dash', 'neutral'],
};

export function specLookOf({ state, tone, hasQuestion }: SpecView): Look {
  if (hasQuestion) return ['question', 'waiting'];
  return [state === 'complete' && tone !== 'passed' ? 'warning' : SPEC_ICONS[state], tone];
}

/** The tick icon is filled only for a task with no cautions. */
export function lookOf({ state, tone }: TaskView): Look {
  if (state === 'blocked' && tone === 'waiting') return ['question', tone];
  return [state === 'done' && tone !== 'passed' ? 'pass' : TASK_ICONS[state], tone];
}

export function Icon({ name, tone }: { name: string; tone?: Tone }): VNode {
  return <span class={`codicon codicon-${name} ${tone ?? ''}`} aria-hidden="true" />;
}

export function StateIcon({ look: [name, tone] }: { look: Look }): VNode {
  return <Icon name={name} tone={tone} />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  onClick: (event: MouseEvent) => void;
  tabIndex?: number;
  /** The button looks disabled but keeps the focus, which a disabled button would lose. */
  isOff?: boolean;
}

export function IconButton({ icon, label, onClick, tabIndex, isOff }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      onClick={onClick}
      tabIndex={tabIndex}
      aria-disabled={isOff}
    >
      <Icon name={icon} />
    </button>
  );
}

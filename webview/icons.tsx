// Shape and label carry a state. Colour only repeats it.
import type { VNode } from 'preact';
import type { SpecState, SpecView, TaskView, Tone } from '../src/editor/panel/view-types';

export type Look = readonly [icon: string, tone: Tone];

const SPEC_LOOKS: Record<SpecState, Look> = {
  idle: ['checklist', 'neutral'],
  starting: ['loading', 'live'],
  running: ['loading', 'live'],
  'awaiting-review': ['eye', 'waiting'],
  'rate-limited': ['watch', 'warning'],
  paused: ['debug-pause', 'waiting'],
  blocked: ['error', 'failed'],
  limit: ['dashboard', 'warning'],
  stopped: ['circle-slash', 'neutral'],
  interrupted: ['warning', 'warning'],
  complete: ['pass-filled', 'passed'],
  unreadable: ['error', 'failed'],
};

const TASK_LOOKS: Record<TaskView['state'], Look> = {
  open: ['circle-large-outline', 'neutral'],
  running: ['loading', 'live'],
  'awaiting-review': ['eye', 'waiting'],
  blocked: ['error', 'failed'],
  skipped: ['debug-step-over', 'neutral'],
  'handed-back': ['person', 'warning'],
  done: ['pass-filled', 'passed'],
};

export const TONE_LOOKS: Record<Tone, Look> = {
  live: ['loading', 'live'],
  passed: ['check', 'passed'],
  failed: ['close', 'failed'],
  warning: ['warning', 'warning'],
  waiting: ['eye', 'waiting'],
  neutral: ['dash', 'neutral'],
};

export function specLookOf({ state, hasQuestion }: SpecView): Look {
  return hasQuestion ? ['question', 'waiting'] : SPEC_LOOKS[state];
}

/** Only a tick with nothing against it is filled. */
export function lookOf({ state, marks }: TaskView): Look {
  if (state !== 'done' || marks.length === 0) return TASK_LOOKS[state];
  return ['pass', marks.every(({ label }) => label === 'by hand') ? 'neutral' : 'warning'];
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
  /** It keeps the focus, which a disabled button would lose. */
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

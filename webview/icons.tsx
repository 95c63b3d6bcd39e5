// Shape and label carry a state. Colour only repeats it.
import type { VNode } from 'preact';
import type { Tone } from '../src/editor/panel/view-types';

export type Look = readonly [icon: string, tone: Tone];

export const TONE_LOOKS: Record<Tone, Look> = {
  live: ['loading', 'live'],
  passed: ['check', 'passed'],
  failed: ['close', 'failed'],
  warning: ['warning', 'warning'],
  waiting: ['eye', 'waiting'],
  neutral: ['dash', 'neutral'],
};

/** A view that names no icon of its own gets the icon of its tone. */
export function lookOf({ icon, tone }: { icon?: string; tone: Tone }): Look {
  return [icon ?? TONE_LOOKS[tone][0], tone];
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

// States, times and money, in the words that every part of the editor uses.
import type { State, TaskState } from '../core/state';
import type { TaskStatus } from '../core/tasks';
import { tokensOf, type Usage } from '../core/usage';
import type { TrackedSpec } from './specs/tracked-spec';
import type { SpecState } from './panel/view-types';

export const SPEC_STATES: Record<SpecState, string> = {
  idle: 'Ready',
  starting: 'Starting',
  running: 'Running',
  'awaiting-review': 'Needs review',
  'rate-limited': 'Rate limited',
  paused: 'Paused',
  blocked: 'Blocked',
  limit: 'Limit reached',
  stopped: 'Stopped',
  interrupted: 'Interrupted',
  complete: 'Complete',
  unreadable: 'Cannot be read',
};

export const TASK_STATES: Record<TaskStatus, string> = {
  open: 'Open',
  running: 'Running',
  'awaiting-review': 'Needs review',
  blocked: 'Blocked',
  skipped: 'Skipped',
  'handed-back': 'Left to you',
  done: 'Done',
};

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function joined(parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function durationOf(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 1) return '<1s';
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Null where the agent reported none, which must never read as zero. */
export function costOf({ costUsd, credits, hasUnknownCost }: Usage): string | null {
  const dollars = costUsd !== null && (costUsd > 0 && costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`);
  const known = [dollars, credits !== null && `${Number(credits.toFixed(2))} credits`].filter(Boolean).join(' + ');
  return known ? `${hasUnknownCost && dollars ? 'at least ' : ''}${known}` : null;
}

/** Made at its first use, since that loads locale data. */
let compact: Intl.NumberFormat | undefined;

export function spendingOf(usage: Usage): string {
  const [tokens, cost] = [tokensOf(usage), costOf(usage)];
  if (tokens === null && cost === null) return 'tokens and cost unknown';
  compact ??= new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
  return joined([tokens === null ? 'tokens unknown' : `${compact.format(tokens)} tokens`, cost ?? 'cost unknown']);
}

/** A title without its Markdown marks for code and bold, where it is shown as plain text. */
export function titleOf({ title }: { title: string }): string {
  return title.replace(/`([^`]+)`|\*\*(?=\S)([^*`]+)\*\*/g, '$1$2');
}

/** A Scout's candidate is shown as the Scout wrote it. Its task file has it with escapes. */
export function taskTitleOf({ scout }: State, { unit }: TaskState): string {
  return scout?.candidates[Number(unit.id) - 1]?.title ?? titleOf(unit);
}

/** A Scout loop goes by its goal. */
export function nameOf({ state, location }: TrackedSpec): string {
  return state.scout ? firstLineOf(state.scout.goal) : location.name;
}

/** Of several logs with one label, each gets its number. */
export function numbered<Item extends { label: string }>(items: Item[]): Item[] {
  return items.map((item) => {
    const alike = items.filter(({ label }) => label === item.label);
    return alike.length > 1 ? { ...item, label: `${item.label} ${alike.indexOf(item) + 1}` } : item;
  });
}

export function withoutMarker(question: string): string {
  return question.replace(/^BLOCKED:\s*/, '');
}

/** A command with the characters spelled out that would hide or reorder a part of it. */
export function spelledOut(command: string): string {
  const hidden = /(?![\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
  const shown = command.replace(hidden, (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`);
  // Blank lines must not look like its end.
  return shown.replaceAll('\n', '↵\n');
}

export function firstLineOf(text: string, maxLength = 160): string {
  const line = text.trim().split('\n', 1)[0] ?? '';
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
}

/** Notifications turn `[words](address)` into a link, even one that runs a command. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** The status bar, code lenses and pick lists turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

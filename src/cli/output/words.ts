// Figures as a person reads them.
import type { TaskSummary } from '../../status/spec';
import { tokensOf, type Usage } from '../../core/usage';

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3600
    ? `${Math.floor(seconds / 60)} min ${seconds % 60} s`
    : `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}

/** The local time of day. */
export function clock(time: string): string {
  return new Date(time).toTimeString().slice(0, 8);
}

/** Null where the agent reported nothing at all. A cost that it left out is "unknown", never zero. */
export function spending(usage: Usage): string | null {
  const tokens = tokensOf(usage);
  const { costUsd, credits, hasUnknownCost } = usage;
  if (tokens === null && costUsd === null && credits === null) return null;
  const cost =
    costUsd === null
      ? 'cost unknown'
      : `${hasUnknownCost ? 'at least ' : ''}$${costUsd.toFixed(costUsd > 0 && costUsd < 0.1 ? 4 : 2)}`;
  const count = tokens === null ? [] : `${String(tokens).replace(/\B(?=(\d{3})+$)/g, ',')} tokens`;
  return [count, credits !== null && costUsd === null ? `${Number(credits.toFixed(2))} credits` : cost]
    .flat()
    .join(', ');
}

/** What should make a person trust a task's tick less. */
export function caveatsOf({ state, verified, forced, tickedByHand, editedSince }: TaskSummary): string[] {
  if (tickedByHand) return ['ticked by hand'];
  if (state !== 'done' && state !== 'handed-back') return [];
  return [verified ? [] : 'unverified', forced ? 'forced' : [], editedSince ? 'edited since' : []].flat();
}

import type { Check } from '../core/evidence';
import { DEFAULT_SETTINGS } from '../core/settings';
import type { State } from '../core/state';
import { detectChecks } from '../workspace/detect';

/** The checks that apply now: the configured ones, or else those that the project's files call for. */
export function checksFor(
  root: string,
  state: State,
  { touched, final }: { touched: string[]; final: boolean },
): Check[] {
  const { checks, finalChecks } = state.run?.settings ?? DEFAULT_SETTINGS;
  const usual = checks ?? [
    ...detectChecks({ root, touched, env: process.env, windows: process.platform === 'win32' }),
    ...(state.run?.keptChecks ?? []),
  ];
  const commands = new Set([...usual, ...(final ? finalChecks : [])]);
  return [...commands].map((command) => ({ command, detected: checks === null && !finalChecks.includes(command) }));
}

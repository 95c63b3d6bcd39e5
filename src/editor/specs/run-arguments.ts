// The arguments of `run`, for a run that goes on from the last one.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { DEFAULT_SETTINGS, type Settings } from '../../core/settings';
import type { State } from '../../core/state';
import { CONFIG_FILE } from './repository';

const FLAGS = {
  model: '--model',
  reviewerModel: '--reviewer-model',
  maxAttempts: '--max-attempts',
  maxIterations: '--max-iterations',
  maxCost: '--max-cost',
  maxTokens: '--max-tokens',
  maxMinutes: '--max-minutes',
  granularity: '--granularity',
  allowRed: '--allow-red',
  optional: '--optional',
  commit: '--commit',
  jobs: '--jobs',
} as const satisfies Partial<Record<keyof Settings, string>>;

/**
 * The last run's agent, mode and scope, and the flags that it was given. The journal does not say which settings were
 * flags, so a key that the config has is left to the config: the person may have just mended it.
 */
export function argumentsToContinue({ run, tasks, order }: State, configured: ReadonlySet<string>): string[] {
  if (!run) return [];
  const { settings } = run;
  const args = ['--agent', settings.agent, '--mode', settings.mode];
  if (!configured.has('reviewer')) args.push('--reviewer', settings.reviewer ?? 'none');
  if (!configured.has('checks')) args.push(...(settings.checks ?? []).flatMap((check) => ['--check', check]));
  for (const key of Object.keys(FLAGS) as (keyof typeof FLAGS)[]) {
    const value = settings[key];
    if (configured.has(key) || value === DEFAULT_SETTINGS[key]) continue;
    args.push(...(value === true ? [FLAGS[key]] : [FLAGS[key], String(value)]));
  }
  for (const [flag, key] of [['--task', run.only] as const, ['--until', run.until] as const]) {
    const task = key !== null && order.includes(key) ? tasks[key] : undefined;
    if (task) args.push(flag, task.unit.name);
  }
  return args;
}

export function configuredKeys(root: string): Set<string> {
  return new Set(Object.keys(configOf(root)));
}

/** The repository's config. Judging it is the runner's job. */
export function configOf(root: string): Record<string, unknown> {
  try {
    const text = fs.readFileSync(path.join(root, CONFIG_FILE), 'utf8').replace(/^\uFEFF/, '');
    return { ...(parse(text) as object) };
  } catch {
    return {};
  }
}

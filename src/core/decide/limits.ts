// What can keep an agent from being started.
import type { RateLimit, Run, State } from '../state';
import { tokensOf } from '../usage';
import { endAtLimit } from './endings';
import { end, record, type Step, WAIT } from './step';

export function holdForPause(run: Run): Step | null {
  if (run.pause === 'asked') return record({ type: 'paused' });
  return run.pause === 'holding' ? WAIT : null;
}

export function holdBuilder(state: State, run: Run): Step | null {
  if (run.iterations >= run.maxIterations) {
    return endAtLimit(
      state,
      `${run.maxIterations} ${run.maxIterations === 1 ? 'iteration' : 'iterations'}`,
      '--max-iterations',
    );
  }
  return holdAgent(state, run) ?? holdForPause(run);
}

export function holdAgent(state: State, run: Run): Step | null {
  const { maxCost, maxTokens } = run.settings;
  if (run.fatal !== null) {
    return end(
      'blocked',
      `The agent cannot work: ${run.fatal}`,
      'Mend that, and run again. "ralph-loop doctor" checks the agents.',
    );
  }
  if (maxCost !== null && (run.usage.costUsd ?? 0) >= maxCost) return endAtLimit(state, `$${maxCost}`, '--max-cost');
  if (maxTokens !== null && (tokensOf(run.usage) ?? 0) >= maxTokens)
    return endAtLimit(state, `${maxTokens} tokens`, '--max-tokens');
  return run.rateLimit && waitOut(state, run, run.rateLimit);
}

function waitOut(state: State, run: Run, { wait, message, resetAt, streak, waitedMs }: RateLimit): Step | null {
  if (wait === 'over') return null;
  if (wait !== 'due') return { type: 'wait', until: wait.until };
  const { backoff, rateLimit } = run.settings.timeouts;
  const nowMs = Date.parse(state.now);
  const leftMs = rateLimit * 1000 - waitedMs;
  const statedMs = resetAt === null ? 0 : Date.parse(resetAt) - nowMs;
  if (leftMs <= 0 || statedMs > leftMs) {
    const why = leftMs <= 0 ? `it has lasted for ${rateLimit} s` : `it lasts until ${resetAt ?? ''}`;
    return end(
      'limit',
      `The agent is rate limited, and ${why}: ${message}`,
      'Run again later, or raise "timeouts.rateLimit".',
    );
  }
  // An agent that states a reset and then fails again at once is not asked in a tight loop.
  const backoffMs = backoff * 1000 * 2 ** (streak - 1);
  const waitMs = statedMs > 0 ? Math.max(statedMs, streak > 1 ? backoff * 1000 : 0) : backoffMs;
  return record({ type: 'wait-started', until: new Date(nowMs + Math.ceil(Math.min(waitMs, leftMs))).toISOString() });
}

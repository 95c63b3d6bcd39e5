import type { AgentRun, AnyRole } from '../../core/state';
import { NO_USAGE, sumUsage, tokensOf } from '../../core/usage';
import type { Spend } from './types';

export function spendOf(agents: readonly AgentRun<AnyRole>[]): Spend {
  const usages = agents.map(({ end }) => end?.usage ?? NO_USAGE);
  return {
    ...sumUsage(usages),
    runs: usages.length,
    runsWithoutCost: usages.filter(({ costUsd }) => costUsd === null).length,
    runsWithoutTokens: usages.filter((usage) => tokensOf(usage) === null).length,
  };
}

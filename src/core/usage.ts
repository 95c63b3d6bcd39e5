/** What an agent spent. Null is "not reported", which is not the same as zero. */
export interface Usage {
  /** Cached ones included. */
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
  /** For agents that bill in a unit of their own. */
  credits: number | null;
  /** An agent worked and reported no dollars, so a `costUsd` is only a part of the cost. */
  hasUnknownCost?: true;
}

export const NO_USAGE: Usage = { inputTokens: null, outputTokens: null, costUsd: null, credits: null };

const add = (a: number | null, b: number | null): number | null =>
  a === null && b === null ? null : Math.round(((a ?? 0) + (b ?? 0)) * 1e8) / 1e8;

export function sumUsage(usages: readonly Usage[]): Usage {
  return usages.reduce(
    (sum, usage) => ({
      inputTokens: add(sum.inputTokens, usage.inputTokens),
      outputTokens: add(sum.outputTokens, usage.outputTokens),
      costUsd: add(sum.costUsd, usage.costUsd),
      credits: add(sum.credits, usage.credits),
      ...((sum.hasUnknownCost ?? usage.hasUnknownCost) && { hasUnknownCost: true }),
    }),
    NO_USAGE,
  );
}

export function tokensOf(usage: Usage): number | null {
  return add(usage.inputTokens, usage.outputTokens);
}

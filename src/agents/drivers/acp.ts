import { runAcp } from '../acp/run';
import type { Driver } from '../driver';

/** Any agent that speaks the Agent Client Protocol. It may report what it spends, but need not. */
export const acp: Driver = {
  reportsCost: false,
  reportsTokens: false,
  run: async (launch) => (await runAcp(launch, { args: launch.args })).result,
};

import type { Driver } from '../driver';
import { startAgentProcess } from '../agent-process';
import { Transcript } from '../output/transcript';

/** Any command: the prompt on standard input, plain lines out, and an exit code. */
export const custom: Driver = {
  reportsCost: false,
  reportsTokens: false,
  run: (launch) => startAgentProcess(launch, new Transcript(launch), { args: launch.args }).result(),
};

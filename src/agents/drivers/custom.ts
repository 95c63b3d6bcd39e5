import type { Driver } from '../driver';
import { startSession } from '../session/session';
import { Transcript } from '../session/transcript';

/** Any command: the prompt on standard input, plain lines out, and an exit code. */
export const custom: Driver = {
  reportsCost: false,
  reportsTokens: false,
  run: (launch) => startSession(launch, new Transcript(launch), { args: launch.args }).result(),
};

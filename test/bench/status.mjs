// `status` from start to exit, on a spec that is half done.
import { bestOf } from './rounds.mjs';
import { inSandbox } from './sandbox.mjs';
import { CLI, filesOf, runCommand } from './specs.mjs';

const ROUNDS = 20;

export function benchStatus() {
  return inSandbox({ files: filesOf({ tasks: 24 }) }, async (sandbox) => {
    await sandbox.time([...runCommand({}), '--until', '12']);
    const trialOf = (command) => async () => ({ ms: await sandbox.time(command) });
    const [node, status] = await bestOf(ROUNDS, [trialOf([process.execPath, '-e', '0']), trialOf([...CLI, 'status'])]);
    return [
      { name: 'Start to exit: bare `node`', value: node.ms, unit: 'ms' },
      { name: 'Start to exit: `status`', value: status.ms, unit: 'ms' },
      { name: '`status` against bare `node`', value: status.ms / node.ms, unit: 'times', limit: 3.5 },
    ];
  });
}

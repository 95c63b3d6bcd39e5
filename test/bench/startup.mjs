// The commands that only read, from start to exit, on a spec that is half done.
import { PEERS } from './peers.mjs';
import { bestOf } from './rounds.mjs';
import { inSandbox } from './sandbox.mjs';
import { CLI, us } from './tools.mjs';

const ROUNDS = 20;
const COMMANDS = ['status', 'tasks'];

export function benchStartup({ withPeers }) {
  const peers = withPeers ? PEERS : [];
  return inSandbox({ files: us.files({ tasks: 24 }) }, async (sandbox) => {
    await sandbox.time([...us.command({}), '--until', '12']);
    const trialOf = (command, tool) => ({ tool, take: async () => ({ ms: await sandbox.time(command) }) });
    const [node, ...times] = await bestOf(ROUNDS, [
      trialOf([process.execPath, '-e', '0']),
      ...COMMANDS.map((name) => trialOf([...CLI, name, 'parts'])),
      ...peers.map((peer) => trialOf(peer.version(), peer)),
    ]);
    const names = [...COMMANDS.map((name) => `\`${name}\``), ...peers.map(({ name }) => `\`${name} --version\``)];
    const fastestPeerMs = Math.min(...times.slice(COMMANDS.length).map(({ ms }) => ms));
    const ratiosOf = (name, { ms }) => [
      { name: `${name} against bare \`node\``, value: ms / node.ms, unit: 'times', limit: 2.5 },
      ...(withPeers
        ? [{ name: `${name} against the faster peer`, value: ms / fastestPeerMs, unit: 'times', below: 1 }]
        : []),
    ];
    return [
      { name: 'Start to exit: bare `node`', value: node.ms, unit: 'ms' },
      ...times.map(({ ms }, index) => ({ name: `Start to exit: ${names[index]}`, value: ms, unit: 'ms' })),
      ...COMMANDS.flatMap((_, index) => ratiosOf(names[index], times[index])),
    ];
  });
}

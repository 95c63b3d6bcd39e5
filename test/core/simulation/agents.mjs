// What agents do, well and badly. Each `yield` is a moment at which anything else may happen, a crash included.
import assert from 'node:assert/strict';
import { plannable, positionOf } from '../../../src/core/scout/candidates';
import { planIteration, reportFindings, scoutDock } from '../../../src/core/scout/dock';
import { INTERRUPTED } from '../../../src/core/state';
import { CHECK, differing, FOREIGN, treeOf } from './world.mjs';

const START = { agent: 'dice', model: null, log: '' };

function endOf({ world, state }) {
  const troubled = world.rarely(6) ? world.pick('failed', 'rate-limited', 'rate-limited', 'fatal') : 'finished';
  return { ...INTERRUPTED, outcome: state.run.stop ? 'interrupted' : troubled, message: 'Words', connected: true };
}

/** Makes a call up to twice. The second must never count. */
function* answer(sim, rule, onAccepted = () => undefined) {
  let accepted = 0;
  for (let calls = sim.world.pick(1, 1, 1, 1, 1, 2, 0); calls > 0; calls--) {
    const ruling = rule();
    if (ruling.event) {
      assert(++accepted === 1, "An agent's verdict counted twice.");
      sim.record(ruling.event);
      onAccepted(ruling.event);
    }
    yield;
  }
}

const verdictOf = (world) =>
  world.pick(
    ...Array(4).fill({ approved: true, feedback: 'It stands in a file.' }),
    { approved: true },
    { approved: false, feedback: 'No.' },
    { approved: false, feedback: world.fresh('Not yet') },
    { approved: false, feedback: ' ' },
    { approved: false, feedback: 'BLOCKED: Which one?' },
  );

export function* build(sim, key) {
  const { world, ledger } = sim;
  const { name, at, files } = sim.task(key);
  ledger.builderStarted(name);
  ledger.agentStarted();
  sim.record({ type: 'agent-started', ...at, role: 'builder', ...START, tree: treeOf(files()) });
  yield;
  const deed = world.pick('mend', 'mend', 'mend', 'red', 'clash', 'clash', 'shared', 'shared', 'nothing', 'cheat');
  // A good builder mends whatever is red, and takes back a cheat.
  if (deed === 'mend') {
    for (const [path, text] of Object.entries(files()))
      if (/^(red|clash)/.test(text)) files()[path] = world.fresh('good');
    delete files().tests;
  }
  if (deed !== 'nothing') files()[{ shared: 'shared', cheat: 'tests' }[deed] ?? name] = world.fresh(deed);
  yield;
  if (world.rarely(8)) yield* answer(sim, () => sim.core.dock(sim.state, { ...at, by: 'builder' }, verdictOf(world)));
  const end = endOf(sim);
  if (end.outcome === 'finished' || end.outcome === 'failed') ledger.builderCounted();
  ledger.agentEnded();
  sim.record({ type: 'agent-ended', ...at, role: 'builder', ...end, tree: treeOf(files()) });
}

export function* review(sim, key) {
  const { world, ledger } = sim;
  const { name, at, attempt } = sim.task(key);
  ledger.agentStarted();
  sim.record({ type: 'agent-started', ...at, role: 'reviewer', ...START, tree: attempt.tree });
  yield;
  yield* answer(
    sim,
    () => sim.core.dock(sim.state, { ...at, by: 'reviewer' }, verdictOf(world)),
    ({ approved }) => (approved ? ledger.approved(name, 'reviewer') : ledger.overtaken(name)),
  );
  ledger.agentEnded();
  sim.record({ type: 'agent-ended', ...at, role: 'reviewer', ...endOf(sim), tree: null });
}

const CALLS = {
  scout: ({ world, state }) => {
    const priorities = world.pick(['HIGH'], ['LOW', 'HIGH', 'HIGH'], ['HIGH', 'HIGH', 'HIGH', 'HIGH'], ['LOW'], []);
    const candidates = priorities.map((priority) => ({ title: 'Idea', priority, evidence: 'Here', blocking: false }));
    return reportFindings(state, { summary: 'Found', candidates });
  },
  planner: ({ world, state }) => {
    const candidate = world.pick(...plannable(state).map(positionOf), 1, 9);
    const verify = world.pick(null, `${CHECK} one`, FOREIGN);
    return planIteration(state, { candidate, target: 'Do it', verify }, [CHECK]);
  },
};

export function* consult(sim, role) {
  const { world, ledger } = sim;
  const tree = treeOf(world.main);
  sim.record({ type: 'scout-agent-started', role, ...START, tree });
  yield;
  if (world.rarely(20)) world.main.stray = world.fresh('good');
  const call =
    role === 'critic' || world.rarely(12) ? () => scoutDock(sim.state, role, verdictOf(world)) : () => CALLS[role](sim);
  yield* answer(sim, call, ({ type, approved }) => type === 'scout-verdict' && ledger.critic(approved));
  sim.record({
    type: 'scout-agent-ended',
    role,
    ...endOf(sim),
    tree: null,
    moved: differing(tree, treeOf(world.main)),
  });
}

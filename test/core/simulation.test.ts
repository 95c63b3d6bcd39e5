import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CORE, simulate } from './simulation/simulate.mjs';

const SEED = Number(process.env.SIMULATION_SEED ?? 20_260_101);
const SCENARIOS = Number(process.env.SIMULATION_RUNS ?? 3400);

const independence = fc.record({ stage: fc.nat(1), after: fc.subarray(['1', '2'], { maxLength: 1 }) });
const task = fc.oneof(
  { weight: 6, arbitrary: fc.record({ independence }) },
  { weight: 1, arbitrary: fc.constant({}) },
  { weight: 1, arbitrary: fc.constant({ checkpoint: true }) },
);

const scenarios = (isScout, jobs) =>
  fc.record({
    isScout: fc.constant(isScout),
    tasks: fc.array(task, { minLength: 1, maxLength: 5, size: 'max' }),
    startsRed: fc.constantFrom(false, false, false, false, true),
    settings: fc.record({
      mode: fc.constantFrom('auto', 'auto', 'manual'),
      reviewer: fc.constantFrom('dice', 'dice', 'dice', null),
      maxAttempts: fc.integer({ min: 1, max: 4 }),
      maxIterations: fc.constantFrom(null, null, 1, 3, 8),
      jobs,
    }),
    choices: fc.array(fc.noBias(fc.nat(9999)), { maxLength: 500, size: 'max' }),
  });

const KINDS = {
  'in order': scenarios(false, fc.constant(1)),
  'side by side': scenarios(false, fc.integer({ min: 2, max: 4 })),
  'from a goal': scenarios(true, fc.constant(1)),
};

const IN_EVERY_KIND = [
  ...[
    'crash',
    'task-ticked',
    'task-undone',
    'task-skipped',
    'task-reopened',
    'approval-refused',
    'paused',
    'wait-started',
  ],
  ...['complete', 'blocked', 'limit', 'stopped'].map((outcome) => `run-ended ${outcome}`),
  ...['question', 'attempts', 'flagged', 'no-verdict'].map((kind) => `task-blocked ${kind}`),
];
const REACHED = {
  'in order': IN_EVERY_KIND,
  'side by side': [...IN_EVERY_KIND, 'task-landed', 'task-recalled'],
  'from a goal': [...IN_EVERY_KIND, 'consent-given', 'scout-sent-back', 'candidate-added', 'choice-requested'],
};

test.each(Object.keys(KINDS))(
  'the promises hold for tasks %s, whatever agents, people and crashes do',
  (kind) => {
    const seen = {};

    fc.assert(
      fc.property(KINDS[kind], (scenario) => simulate(scenario, CORE, seen)),
      { seed: SEED, numRuns: SCENARIOS, includeErrorInReport: true },
    );

    expect(REACHED[kind].filter((what) => !seen[what])).toEqual([]);
  },
  300_000,
);

const tickInPlaceOf = (isMeant) => (state, busy) => {
  const step = CORE.decide(state, busy);
  return isMeant(step, state) ? { type: 'start-tick', task: step.task ?? step.event.task } : step;
};
const foldingAs = (change) => (state, event) => CORE.apply(state, change(event, state));

test.each([
  {
    bug: 'no verdict passes for an approval',
    kind: 'in order',
    core: { decide: tickInPlaceOf((step) => step.event?.block?.kind === 'no-verdict') },
    caught: /is ticked/,
  },
  {
    bug: 'a change is not checked again after it lands',
    kind: 'side by side',
    core: { decide: tickInPlaceOf((step, state) => step.purpose === 'attempt' && state.tasks[step.task].work.landing) },
    caught: /is ticked/,
  },
  {
    bug: 'the dock takes a second verdict',
    kind: 'in order',
    core: {
      dock: (state, caller, input) => {
        const ruling = CORE.dock(state, caller, input);
        return /already given/.test(ruling.refusal)
          ? { event: { type: 'verdict', ...caller, feedback: '', ...input } }
          : ruling;
      },
    },
    caught: /counted twice/,
  },
  {
    bug: 'a crash during a review that has approved starts the task again',
    kind: 'in order',
    core: {
      decide: (state, busy) => {
        const step = CORE.decide(state, busy);
        const last = step.type === 'observe' && state.tasks[step.task].work.attempts.at(-1).agents.at(-1);
        return last?.end?.outcome === 'interrupted' ? { type: 'build', task: step.task } : step;
      },
    },
    caught: /although its approval stands/,
  },
  {
    bug: 'builders under way do not count towards the limit',
    kind: 'side by side',
    core: {
      decide: (state, busy) =>
        CORE.decide(
          state,
          new Map(
            [...busy].map(([checkoutId, step]) => [checkoutId, step.type === 'build' ? { type: 'review' } : step]),
          ),
        ),
    },
    caught: /builders ran/,
  },
  {
    bug: "the Planner's command needs no consent",
    kind: 'from a goal',
    core: { apply: foldingAs((event) => (event.type === 'iteration-planned' ? { ...event, caution: null } : event)) },
    caught: /had not agreed/,
  },
])('it catches a planted bug: $bug', ({ kind, core, caught }) => {
  const property = fc.property(KINDS[kind], (scenario) => simulate(scenario, { ...CORE, ...core }, {}));

  const { errorInstance } = fc.check(property, { seed: SEED, numRuns: SCENARIOS, endOnFailure: true });

  expect(errorInstance?.message).toMatch(caught);
});

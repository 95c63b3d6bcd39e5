// The runs that are stored, by the name of their folder. `options` are those of Project, and `play` leaves the state.
import { append, approve, call, exit, gate, learn, reject, remove, turns, work, write } from '../../support/steps.mjs';
import { CHECK, SPEC } from '../../support/project.mjs';
import { findings, GOAL, plan } from './scouting.mjs';

const REQUIREMENTS = `# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN an item is added THEN the cart SHALL hold it
2. WHEN a price is negative THEN the cart SHALL refuse it
`;

export const STORIES = {
  finished: {
    options: {
      tasks: `- [ ] 1. Add the cart
  - _Requirements: 1.1_
- [ ] 2. Add the prices
  - [ ] 2.1 Refuse a negative one
    - _Requirements: 1.2_
`,
      files: { [`${SPEC}/requirements.md`]: REQUIREMENTS, 'notes.txt': 'Old\n', 'unused.txt': 'Unused\n' },
      config: { timeouts: { backoff: 0.01 } },
      script: {
        'builder 1': turns([exit(75)], [work, learn('prices as floats', 'prices in cents', 'floats round')]),
        'builder 2#1': [work, append('notes.txt', 'New\n'), remove('unused.txt')],
        'builder 2#2': [work, call('pattern', { pattern: 'Money is a whole number.' })],
        'reviewer 2#1': [reject('A negative price is accepted.')],
      },
    },
    async play(project) {
      await project.exits(0, 'run', '--task', '1', '--commit');
      await project.exits(0, 'run');
    },
  },

  'blocked-attempts': {
    options: {
      tasks: 3,
      script: { 'builder 2': [work, write('red', 'The total is off by {attempt} francs.\n')] },
    },
    play: (project) => project.exits(3, 'run', '--max-attempts', '2'),
  },

  'blocked-question': {
    options: {
      tasks: 3,
      script: {
        'builder 1#1': [reject('BLOCKED: Which currency?')],
        'builder 2': [work, reject('BLOCKED: Is tax included?')],
      },
    },
    async play(project) {
      const flags = ['--max-cost', '5', '--check', CHECK, '--check', 'test -f .gitignore'];
      await project.exits(3, 'run', ...flags);
      await project.exits(0, 'reject', '--feedback', 'Swiss francs.');
      await project.exits(3, 'run', ...flags);
    },
  },

  'awaiting-review': {
    options: { tasks: 2, config: { mode: 'manual' }, script: { reviewer: [approve('It does what it says.')] } },
    async play(project) {
      const run = project.start('run');
      await project.recorded('review-requested');
      await project.exits(0, 'approve');
      await project.recorded('review-requested', 2);
      await run.kill();
    },
  },

  'side-by-side': {
    options: {
      tasks: '- [ ] 1. (P) Add the cart\n- [ ] 2. (P) Add the prices\n- [ ] 3. Add the receipt\n',
      script: { 'builder 1': [write('src/half.txt', 'Half a cart\n'), reject('BLOCKED: Which currency?')] },
    },
    play: (project) => project.exits(3, 'run', '--jobs', '2'),
  },

  'scout-question': {
    options: { script: { scout: [findings], planner: turns([plan(1)], [reject('BLOCKED: May prices be stale?')]) } },
    play: (project) => project.exits(3, 'scout', GOAL),
  },

  'scout-killed': {
    options: { script: { scout: [findings], planner: turns([plan(1)], [plan(2)]), critic: [gate('critic')] } },
    async play(project) {
      const run = project.start('scout', GOAL);
      await project.reached('critic');
      await run.kill();
    },
  },

  'scout-finished': {
    options: {
      script: { scout: [findings], planner: turns([plan(1)], [plan(2)]), critic: [approve('The cart adds up once.')] },
    },
    play: (project) => project.exits(0, 'scout', GOAL),
  },
};

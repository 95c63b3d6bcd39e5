// Calls of the command line whose JSON is recorded, and made again by the tests. Each gives the lines that it printed.
import { approve, learn, reject, remove, say, turns, work, write } from '../../support/steps.mjs';
import { findings, GOAL, plan } from './scouting.mjs';

async function printed(project, code, ...args) {
  return (await project.exits(code, ...args, '--json')).stdout;
}

export const CALLS = {
  run: {
    options: {
      tasks: 2,
      script: {
        'builder 1#1': [say('Adding the cart.'), work, write('red', 'The cart is empty.\n')],
        'builder 1#2': [remove('red'), learn('an empty cart', 'a full cart')],
        'reviewer 2#1': [reject('A negative price is accepted.')],
      },
    },
    play: (project) => printed(project, 0, 'run', '--commit'),
  },

  'blocked-run': {
    options: { script: { builder: [work, reject('BLOCKED: Which currency?')] } },
    play: (project) => printed(project, 3, 'run'),
  },

  scout: {
    options: { script: { scout: [findings], planner: turns([plan(1)], [plan(2)]), critic: [approve('Faster.')] } },
    play: (project) => printed(project, 0, 'scout', GOAL),
  },

  error: { play: (project) => printed(project, 2, 'run', 'no-such-spec') },

  reply: {
    options: { script: { builder: [reject('BLOCKED: Which currency?')] } },
    async play(project) {
      await project.exits(3, 'run');
      return printed(project, 0, 'reject', '--feedback', 'Swiss francs.');
    },
  },

  tasks: {
    options: { tasks: '- [x] 1. Add the cart\n- [ ] 2. Add the prices\n  - [ ]* 2.1 Round them\n' },
    play: (project) => printed(project, 0, 'tasks', 'shop'),
  },

  list: { play: (project) => printed(project, 0, 'list') },
};

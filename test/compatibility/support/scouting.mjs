// What the scripted agent says in a Scout loop.
import { call } from '../../support/steps.mjs';

export const GOAL = 'Make the cart faster';
export const SCOUT_TASKS = '.ralph-loop/scout/make-the-cart-faster/tasks.md';

export const findings = call('findings', {
  summary: 'It adds up twice.',
  candidates: [
    { title: 'Cache the total', priority: 'HIGH', evidence: 'src/cart.js, line 1' },
    { title: 'Load prices once', priority: 'HIGH', evidence: 'src/cart.js, line 2' },
    { title: 'Rename a value', priority: 'LOW', evidence: 'src/cart.js, line 3' },
  ],
});

export const plan = (candidate) => call('plan', { candidate, target: `Target ${candidate}` });

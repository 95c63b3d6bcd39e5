// The demo's five roles in a Scout loop, on the bug that the sample has in `formatMoney`.
import fs from 'node:fs';
import { hasVersion, SAMPLE, say, versionOf, write } from './actions';
import { askPerson, callTool, giveVerdict } from './tools';

/** This must match the goal that `demo --scout` passes. */
export const GOAL = 'Make refunds print correctly';

const FILE = 'src/money.js';
const TEST = 'test/refund.test.js';
const FIXED = versionOf('refund', 'fixed');

const BUG = {
  title: 'Write a negative amount with one minus sign',
  priority: 'HIGH',
  evidence: `${FILE}, line 10: \`Math.floor(-2.5)\` is -3 and \`-250 % 100\` is -50, so a refund of 2.50 prints as "-3.-50". Format the size of the amount, and put the sign before it.`,
};

const DEFERRED = {
  title: 'Let `parseMoney` read a negative amount',
  priority: 'MEDIUM',
  evidence: `${FILE}, line 3: the pattern has no sign, so "-2.50" is refused. Printing does not need it.`,
};

export const SCOUT_ROLES: Record<string, () => Promise<void>> = {
  async scout() {
    await say(`Reading ${FILE} and its tests.`);
    if (isFixed()) {
      const summary = `Refunds print correctly already, and ${TEST} shows it.`;
      return callTool('ralph_loop_findings', { summary, candidates: [DEFERRED] });
    }
    if (!hasVersion(SAMPLE, FILE)) return askPersonToReview();
    const summary =
      'Every amount becomes text in `formatMoney`, which goes wrong below zero. The checks are green only because no test has a negative amount.';
    return callTool('ralph_loop_findings', { summary, candidates: [BUG, DEFERRED] });
  },

  async planner() {
    await say('One function changes, and one test file can show it.');
    const { checks } = JSON.parse(fs.readFileSync('.ralph-loop.json', 'utf8')) as { checks?: string[] };
    const target = `\`formatMoney\` in ${FILE} gives "-2.50" for -250 and "-0.05" for -5. A new ${TEST} shows both.`;
    return callTool('ralph_loop_plan', { candidate: 1, target, verify: checks?.[0] && `${checks[0]} ${TEST}` });
  },

  async builder() {
    if (isFixed())
      return say(`${FILE} is fixed already. A real agent would act on your feedback here, which a script cannot.`);
    if (!hasVersion(SAMPLE, FILE)) return askPersonToReview();
    await say('The sign goes first, and the rest is formatted as before.');
    return write(FIXED);
  },

  async reviewer() {
    await say(`Reading ${FILE} against the target.`);
    if (!isFixed()) return askPersonToReview();
    return giveVerdict(true, 'Only `formatMoney` changed, and amounts above zero print as before.');
  },

  async critic() {
    await say('Comparing the change and its evidence with the goal.');
    if (!isFixed()) return askPersonToReview();
    return giveVerdict(true, `${TEST} would fail on the old code, and the goal does not need the deferred candidate.`);
  },
};

function isFixed(): boolean {
  return hasVersion(FIXED, FILE) && hasVersion(FIXED, TEST);
}

function askPersonToReview(): Promise<void> {
  return askPerson(`${FILE} or its test is not as the demo wrote it, and a script cannot review that. Please do.`);
}

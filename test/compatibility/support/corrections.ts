// Where a release printed something wrong, and a later one may put it right.

const isAnswered = ({ verdicts }) =>
  verdicts.some(({ feedback }) => feedback.startsWith('BLOCKED:')) && verdicts.at(-1).by === 'person';

/**
 * The released report, with each correction that today's makes. An attempt whose question was answered was given as
 * failed. (`runsWithoutCost` and `runsWithoutTokens` counted too many runs, so they are no fact in facts.ts.)
 */
export function correctedReport(released, now) {
  const report = structuredClone(released);
  for (const [taskIndex, { attempts }] of report.tasks.entries()) {
    for (const [index, attempt] of attempts.entries()) {
      const outcome = now.tasks?.[taskIndex]?.attempts?.[index]?.outcome;
      if (outcome === 'answered' && isAnswered(attempt)) Object.assign(attempt, { outcome, failure: null });
    }
  }
  return report;
}

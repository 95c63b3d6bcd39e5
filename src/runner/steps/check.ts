import { detectorFor } from '../../checks/detect';
import { runCheck } from '../../checks/run-check';
import { checksOf, needsSecondCheckRun } from '../../core/checks';
import type { Step } from '../../core/decide';
import type { Check, CheckResult, Tree } from '../../core/evidence';
import type { TaskKey } from '../../core/state';
import { changedPaths, taskAt } from '../../core/tasks';
import { differences } from '../../git/trees';
import type { Checkout } from '../checkouts/checkout';
import { registryOf, type Session } from '../session';

const MAX_WRITTEN_LISTED = 200;
const MAX_GREEN_CHARS = 1000;

interface CheckRequest {
  checkout: Checkout;
  task: TaskKey | null;
  checks: Check[];
}

export async function check(session: Session, { purpose, task }: Extract<Step, { type: 'check' }>): Promise<void> {
  const key = purpose === 'attempt' ? task : null;
  const checkout = await session.checkoutOf(key);
  const { state } = session;
  const checks = checksOf(state, key, detectorFor(checkout.root));
  // With no check there is no evidence to tie to files, and the targets for --jobs 8 have no room for two idle scans.
  const known = key === null ? state.freshTree : checks.length === 0 ? session.latestAttempt(key).tree : null;
  const before = known ?? (await checkout.snapshot());
  session.record({ type: 'checks-started', purpose, task, commands: checks.map(({ command }) => command) });

  let round = await runAndSnapshot(session, { checkout, task: key, checks }, before);
  const own = key === null ? [] : changedPaths(taskAt(state, key));
  if (round && needsSecondCheckRun(round.wrote, own)) {
    const { wrote } = round;
    round = await runAndSnapshot(session, { checkout, task: key, checks }, round.tree);
    if (round) round.wrote = [...new Set([...wrote, ...round.wrote])];
  }
  if (round)
    session.record({ type: 'checks-ended', purpose, task, ...round, wrote: round.wrote.slice(0, MAX_WRITTEN_LISTED) });
}

async function runAndSnapshot(
  session: Session,
  round: CheckRequest,
  before: Tree,
): Promise<{ results: CheckResult[]; tree: Tree; wrote: string[] } | null> {
  const { checkout } = round;
  const results = await runChecks(session, round);
  if (!results) return null;
  const tree = results.length === 0 ? before : await checkout.snapshot();
  const wrote = (await differences(session.store.root, before, tree)).map(({ path }) => path);
  // The person may tick or add tasks at any time, and no check reads the task file.
  const isRead = (file: string): boolean => !checkout.files.isReport(file) && file !== checkout.location.path;
  return { results, tree, wrote: wrote.filter(isRead) };
}

/** Null if the run was stopped. */
export async function runChecks(
  session: Session,
  { checkout, task, checks }: CheckRequest,
): Promise<CheckResult[] | null> {
  const { store, settings, state } = session;
  const results: CheckResult[] = [];
  for (const each of checks) {
    checkout.files.snapshots.isUntouched = false;
    session.show({ kind: 'check', text: each.command }, task);
    const result = await runCheck(each, {
      root: checkout.root,
      env: process.env,
      registry: registryOf(store),
      timeoutMs: settings.timeouts.check * 1000,
      retries: settings.checkRetries,
      isReal: state.realChecks.includes(each.command),
      // A narrowed check that ran no test can only be told from one that passed by what it printed.
      greenChars: state.scout ? MAX_GREEN_CHARS : 0,
      logFile: () => session.newLogFile('check'),
      signal: session.stopper.signal,
    });
    if (!result) return null;
    results.push(result);
  }
  return results;
}

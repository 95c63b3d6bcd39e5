import type { Step } from '../../core/decide';
import type { Check, CheckResult, Tree } from '../../core/evidence';
import { runCheck } from '../../workspace/checks';
import { differences } from '../../workspace/git/trees';
import { touchedBy } from '../briefing';
import { checksFor } from '../checks';
import { registryOf, type Session } from '../session';

const MAX_WRITTEN_LISTED = 200;

export async function check(
  session: Session,
  { purpose, task, final }: Extract<Step, { type: 'check' }>,
): Promise<void> {
  const own = task === null ? [] : touchedBy(session.state, task);
  // The slow moments judge the whole spec, and so every sub-project that it has touched.
  const touched = final
    ? [...new Set([...own, ...session.state.history.flatMap((key) => touchedBy(session.state, key))])]
    : own;
  const checks = checksFor(session.store.root, session.state, { touched, final });
  let before = await session.tree();
  session.record({ type: 'checks-started', purpose, task, commands: checks.map(({ command }) => command) });

  let round = await runAll(session, checks, before);
  // A formatter and the person look alike here, so files that changed under the checks are checked once more.
  if (purpose === 'attempt' && round?.wrote.some((file) => own.includes(file))) {
    const { wrote } = round;
    before = round.tree;
    round = await runAll(session, checks, before);
    if (round) round.wrote = [...new Set([...wrote, ...round.wrote])];
  }
  if (round)
    session.record({ type: 'checks-ended', purpose, task, ...round, wrote: round.wrote.slice(0, MAX_WRITTEN_LISTED) });
}

/** Null if the run was stopped. */
async function runAll(
  session: Session,
  checks: Check[],
  before: Tree,
): Promise<{ results: CheckResult[]; tree: Tree; wrote: string[] } | null> {
  const { store, settings, state } = session;
  const results: CheckResult[] = [];
  for (const each of checks) {
    session.show({ kind: 'check', text: each.command });
    const result = await runCheck(each, {
      root: store.root,
      env: process.env,
      registry: registryOf(store),
      timeoutMs: settings.timeouts.check * 1000,
      retries: settings.checkRetries,
      isReal: state.realChecks.includes(each.command),
      logFile: () => session.newLogFile('check'),
      signal: session.stopper.signal,
    });
    session.filesMayHaveChanged();
    if (!result) return null;
    results.push(result);
  }
  const tree = await session.tree();
  const wrote = (await differences(store.root, before, tree)).map(({ path }) => path);
  return { results, tree, wrote: wrote.filter((file) => !session.files.isReport(file)) };
}

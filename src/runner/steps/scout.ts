// The steps that only a Scout loop has.
import fs from 'node:fs';
import path from 'node:path';
import { runningScoutAgent } from '../../core/scout/candidates';
import type { ScoutRole } from '../../core/scout/state';
import { type AgentEnd, INTERRUPTED } from '../../core/state';
import { replaceWhole } from '../../text/replace-file';
import { candidateBox, checklistHead } from '../../report/scout-checklist';
import { parseSpec } from '../../spec/parse';
import { differences } from '../../git/trees';
import type { AgentLauncher } from '../agents/launcher';
import { scoutTools } from '../dock/scout-tools';
import { maskFor } from '../lessons';
import { promptFor, scoutBriefing } from '../scout-briefing';
import type { Session } from '../session';
import { restoreProtectedFiles, backUpProtectedFiles } from '../agents/protected-files';

const MAX_MOVED_LISTED = 20;

export async function consult(session: Session, launcher: AgentLauncher, role: ScoutRole): Promise<void> {
  const { main: checkout, location, state } = session;
  const briefing = scoutBriefing(location, state);
  const prompt = await promptFor(role, briefing, { location, state });
  const tree = await checkout.snapshot();
  const end = await launcher.run({
    role,
    task: null,
    attempt: briefing.scout.agents.filter((agent) => agent.role === role).length + 1,
    checkout,
    prompt,
    tools: scoutTools(session, role, briefing.checks),
    announce: (start) => {
      backUpProtectedFiles(session, checkout);
      session.record({ type: 'scout-agent-started', role, ...start, tree });
    },
  });
  restoreProtectedFiles(session, checkout);
  const changed = (await differences(checkout.root, tree, await checkout.snapshot())).map(
    (difference) => difference.path,
  );
  close(session, end, changed.filter((file) => !checkout.files.isReport(file)).slice(0, MAX_MOVED_LISTED));
}

/** What has changed since a crash may be anyone's, so it is not held against the agent. */
export function recoverScoutAgent(session: Session): void {
  restoreProtectedFiles(session, session.main);
  close(session, INTERRUPTED, []);
}

function close(session: Session, end: Omit<AgentEnd, 'tree'>, moved: string[]): void {
  const agent = runningScoutAgent(session.state);
  if (!agent) throw new Error('No agent was running.');
  session.record({ type: 'scout-agent-ended', role: agent.role, ...end, tree: null, moved });
}

export function listCandidates(session: Session): void {
  const { scout, run } = session.state;
  const isFirst = scout?.listed === 0;
  writeChecklist(session);
  session.record({ type: 'candidates-listed' });
  const count = scout?.chosen?.length ?? 0;
  const left = run ? run.maxIterations - run.iterations : 0;
  if (isFirst && count > left) {
    session.notice(
      `There are ${count} candidates to work on, and only ${left} ${left === 1 ? 'iteration' : 'iterations'}. ` +
        '"ralph-loop scout" goes on afterwards, and --max-iterations raises the limit.',
    );
  }
}

/** Adds the candidates that are not listed yet. A file that has gone is written anew, with the journal's ticks. */
export function writeChecklist(session: Session): void {
  const { location, state } = session;
  const { scout } = state;
  if (!scout) return;
  const file = path.join(location.root, location.path);
  const before = fs.existsSync(file) ? fs.readFileSync(file) : null;
  const present = new Set(before ? parseSpec(location, before).tasks.map(({ id }) => id) : []);
  const mask = maskFor(location.root);
  const boxes = (scout.chosen ?? []).slice(before ? scout.listed : 0).flatMap((position) => {
    const isDone = state.tasks.some(({ unit }) => unit.id === String(position) && unit.parts.length === 0);
    const title = scout.candidates[position - 1]?.title ?? '';
    return present.has(String(position)) ? [] : candidateBox(position, mask(title), isDone);
  });
  if (before && boxes.length === 0) return;
  const head = before?.toString().replace(/\n?$/, '\n') ?? checklistHead(mask(scout.goal));
  replaceWhole(file, Buffer.from(head + boxes.join('')));
}

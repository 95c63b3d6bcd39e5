// Writing a Scout loop's candidates into its task file.
import fs from 'node:fs';
import path from 'node:path';
import { candidateBox, checklistHead } from '../../report/scout-checklist';
import { parseSpec } from '../../spec/parse';
import { count } from '../../text/format';
import { replaceWhole } from '../../text/replace-file';
import { maskFor } from '../lessons';
import type { Session } from '../session';

export function listCandidates(session: Session): void {
  const { scout, run } = session.state;
  const isFirst = scout?.listed === 0;
  writeChecklist(session);
  session.record({ type: 'candidates-listed' });
  const chosen = scout?.chosen?.length ?? 0;
  const left = run ? run.maxIterations - run.iterations : 0;
  if (isFirst && chosen > left) {
    session.notice(
      `There are ${chosen} candidates to work on, and only ${count(left, 'iteration')}. ` +
        '"ralph-loop scout" continues afterwards, and --max-iterations raises the limit.',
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

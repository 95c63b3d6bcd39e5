// Gathers what src/report renders.
import fs from 'node:fs';
import path from 'node:path';
import { problemOf } from '../core/errors';
import { applyTaskList } from '../core/fold/task-list';
import type { State, TaskKey } from '../core/state';
import { changeOf, runningAgent, worktreeTasks, latestKeptWork, taskAt } from '../core/tasks';
import { replaceWhole } from '../text/replace-file';
import type { Diff, ReportInput } from '../report/input';
import { readMemory } from '../memory/progress';
import { scoutMarkdown } from '../report/scout-markdown';
import { scoutOutputs } from '../status/scout-outputs';
import { renderSummary } from '../report/html';
import { criteriaOf } from '../spec/context/criteria';
import type { SpecLocation } from '../spec/types';
import { diffTexts } from '../git/patches';
import { readTaskList } from '../store/task-list';
import { isForeignSummary, KEPT_SUMMARY, reportFile } from './checkouts/files';
import { maskFor } from './lessons';

const MAX_DIFFS = 200;
const MAX_DIFF_BYTES = 100_000;
const MAX_TOTAL_DIFF_BYTES = 4_000_000;

/** What stands beside the task file when a run, or a command with no run, has ended. */
export async function writeReports(location: SpecLocation, state: State): Promise<void> {
  await writeSummary(location, state, false);
  if (!state.scout) return;
  const mask = maskFor(location.root);
  const markdown = scoutMarkdown(scoutOutputs(state, false, mask), state.scout.goal, mask);
  replaceWhole(reportFile(location, 'scout'), Buffer.from(markdown));
}

/** Returns the file. */
export async function writeSummary(location: SpecLocation, state: State, live: boolean): Promise<string> {
  const file = reportFile(location, 'summary');
  const page = renderSummary(await reportInput(location, state, live));
  if (isForeignSummary(location))
    fs.copyFileSync(file, path.join(path.dirname(file), KEPT_SUMMARY), fs.constants.COPYFILE_EXCL);
  replaceWhole(file, Buffer.from(page));
  return file;
}

export async function reportInput(location: SpecLocation, state: State, live: boolean): Promise<ReportInput> {
  return {
    specName: location.name,
    specPath: location.path,
    live,
    ...fromTaskFile(location, state),
    diffs: await diffsOf(location.root, state),
    memory: readMemory(reportFile(location, 'progress')),
    mask: maskFor(location.root),
    now: new Date().toISOString(),
  };
}

function fromTaskFile(location: SpecLocation, stored: State): Pick<ReportInput, 'state' | 'criteria' | 'boxes'> {
  try {
    const { spec, units, event } = readTaskList(location, stored);
    const current = applyTaskList(stored, event);
    const unitAt = new Map(units.flatMap(({ boxes }, index) => boxes.map(({ name }) => [name, current.order[index]])));
    return {
      state: runningAgent(stored) && current.tasks.length === stored.tasks.length ? stored : current,
      criteria: criteriaOf(spec),
      boxes: spec.tasks.map(({ name, title, status, optional }) => ({
        name,
        title,
        status,
        optional,
        unit: unitAt.get(name) ?? null,
      })),
    };
  } catch (error) {
    // A run that ended over a broken task file still gets its report.
    if (problemOf(error).code !== 'bad-spec' || !stored.run) throw error;
    return { state: stored, criteria: [], boxes: [] };
  }
}

async function diffsOf(root: string, state: State): Promise<Map<TaskKey, Diff>> {
  const keys = new Set([...worktreeTasks(state).map(({ key }) => key), ...state.history.toReversed()]);
  const changes = [...keys].slice(0, MAX_DIFFS).flatMap((key) => {
    const work = latestKeptWork(taskAt(state, key));
    const change = work && changeOf(work);
    return change ? { key, pair: `${change.base} ${change.tree}` } : [];
  });
  const pairs = changes.map(({ pair }) => pair);
  const diffs = await diffTexts(root, pairs, { maxBytes: MAX_DIFF_BYTES, maxTotalBytes: MAX_TOTAL_DIFF_BYTES });
  return new Map(changes.flatMap(({ key, pair }) => (diffs.has(pair) ? [[key, diffs.get(pair) as Diff]] : [])));
}

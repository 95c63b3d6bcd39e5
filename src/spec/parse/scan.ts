import stripAnsi from 'strip-ansi';
import { decode, encodingProblem } from '../../text/decode';
import { layoutOf } from '../formats';
import type { Scan, SpecLocation } from '../types';
import { scanChecklist } from './checklist';
import { markOverviewSections } from './overview-boxes';
import { scanStories } from './stories';

export const holdsStories = ({ path }: SpecLocation): boolean => /\.json$/i.test(path);

/** Steps read the same bytes many times, and the target for --jobs 8 needs this cache. Callers must not change it. */
let latest: { file: string; bytes: Buffer; found: Scan } | undefined;

/** Parses as much of a task file as it can, even a broken one, and gives each task its name. */
export function scan(location: SpecLocation, bytes: Buffer): Scan {
  const file = `${location.root}/${location.path}`;
  if (latest?.file !== file || !latest.bytes.equals(bytes))
    latest = { file, bytes, found: scanUncached(location, bytes) };
  return latest.found;
}

function scanUncached(location: SpecLocation, bytes: Buffer): Scan {
  const text = decode(bytes);
  const found = holdsStories(location)
    ? scanStories(text)
    : scanChecklist(text, layoutOf(location).format.numbersItsTasks);
  const problem = encodingProblem(bytes);
  if (problem?.isUnreadable) {
    found.fault = {
      problem: `line ${problem.line}: ${problem.message}`,
      nextSteps: ['Then try again.'],
      line: problem.line,
    };
  } else if (problem) found.warnings.unshift({ line: problem.line, message: problem.message });
  found.warnings.push(...markOverviewSections(found.entries));
  const counts = new Map<string | null, number>();
  for (const { task } of found.entries) counts.set(task.id, (counts.get(task.id) ?? 0) + 1);
  for (const [index, { task }] of found.entries.entries()) {
    // A title is shown on one line of a terminal.
    task.title = stripAnsi(task.title)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    task.name = task.id !== null && counts.get(task.id) === 1 ? task.id : `#${index + 1}`;
  }
  return found;
}

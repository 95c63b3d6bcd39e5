// What record.mjs stored, for every release.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { projectWith } from '../../support';
import { restoreRun } from './stored-run.mjs';

const FIXTURES = fileURLToPath(new URL('../../fixtures', import.meta.url));
const RELEASES = fs.readdirSync(FIXTURES).filter((name) => name.startsWith('release-'));

function entriesOf(kind: string) {
  const entries = RELEASES.flatMap((release) =>
    fs.readdirSync(path.join(FIXTURES, release, kind)).map((entry) => ({
      release,
      name: path.parse(entry).name,
      location: path.join(FIXTURES, release, kind, entry),
    })),
  );
  if (entries.length === 0) throw new Error(`No release in ${FIXTURES} has ${kind}.`);
  return entries;
}

export const STORED_CALLS = entriesOf('calls').map(({ location, ...call }) => ({
  ...call,
  printed: fs.readFileSync(location, 'utf8'),
}));

export const STORED_RUNS = entriesOf('runs').map(({ location, ...run }) => {
  const read = (file: string) => fs.readFileSync(path.join(location, file), 'utf8');
  return {
    ...run,
    journal: read('journal.jsonl'),
    status: JSON.parse(read('status.json')),
    report: JSON.parse(read('report.json')),
    /** A project as the release left it, whose agent follows this script from now on. */
    open(script = {}) {
      const project = projectWith({ commit: false, script });
      restoreRun(project, location);
      return project;
    },
  };
});

/** The run of this name, from each release that stored one. */
export function storedRuns(name: string) {
  const runs = STORED_RUNS.filter((run) => run.name === name);
  if (runs.length === 0) throw new Error(`No release stored a run named ${name}.`);
  return runs;
}

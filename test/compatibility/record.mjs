// `node test/compatibility/record.mjs CLI FOLDER`: stores the runs that a release's dist/cli.js leaves, and its JSON.
// Never record a folder again with a later build: it stands for what users have.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Project } from '../support/project.mjs';
import { CALLS } from './support/calls.mjs';
import { textsOfRun } from './support/stored-run.mjs';
import { STORIES } from './support/stories.mjs';

const [cli, folder] = process.argv.slice(2).map((each) => path.resolve(each));
if (!folder || !fs.existsSync(cli) || fs.existsSync(folder)) {
  console.error("Name a release's dist/cli.js, and a folder that does not exist yet.");
  process.exit(2);
}

class ProjectOnRelease extends Project {
  start(...args) {
    return super.start(...args, { wrap: ([node, , ...rest]) => [node, cli, ...rest] });
  }
}

const texts = new Map();

for (const [name, { options, play }] of Object.entries(STORIES)) {
  // The page is large, and is written anew from the journal.
  const files = { '.gitignore': 'summary.html\n', ...options.files };
  await record(`runs/${name}`, { ...options, files }, async (project) => {
    await play(project);
    return {
      ...textsOfRun(project),
      'status.json': await indented(project, 'status', '--json'),
      'report.json': await indented(project, 'report', '--format', 'json'),
    };
  });
}
for (const [name, { options, play }] of Object.entries(CALLS)) {
  await record('calls', options, async (project) => ({ [`${name}.jsonl`]: await play(project) }));
}

// Last, so that a failure leaves no half of a folder.
for (const [file, text] of texts) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}
console.log(`Wrote ${texts.size} files to ${folder}.`);

async function record(place, options, textsOf) {
  const project = new ProjectOnRelease(options);
  try {
    for (const [name, text] of Object.entries(await textsOf(project))) {
      const local = [project.base, path.dirname(cli), `${os.tmpdir()}/`].find((each) => text.includes(each));
      if (local) throw new Error(`${place}/${name} would hold ${local}, a path of this machine.`);
      texts.set(path.join(folder, place, name), text);
    }
  } finally {
    await project.dispose();
  }
}

async function indented(project, ...args) {
  return `${JSON.stringify(JSON.parse((await project.exits(0, ...args)).stdout), null, 2)}\n`;
}

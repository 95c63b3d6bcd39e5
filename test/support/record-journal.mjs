// `node test/support/record-journal.mjs FOLDER`: stores a run of the built runner, cut off while it awaits review.
// Record a new folder when the format's version rises. Never record an old one again: it stands for what users have.
import fs from 'node:fs';
import path from 'node:path';
import { Project } from './project.mjs';
import { approve, call, exit, learn, reject, remove, turns, work, write } from './steps.mjs';

const [folder] = process.argv.slice(2);
if (!folder || fs.existsSync(folder)) throw new Error('Name a folder that does not exist yet.');

const project = new Project({
  tasks: `- [ ] 1. Add the cart
- [ ] 2. Ship the cart
  - [ ] 2.1 Write the script
  - [ ] 2.2 Deploy it
- [ ] 3. Add the search
- [ ] 4. Add the prices
- [ ] 5. Add the receipt
`,
  // The page is large, and no test needs it.
  files: { '.gitignore': 'summary.html\n' },
  config: { timeouts: { backoff: 0.01 } },
  script: {
    'builder 1#1': turns([exit(75)], [work, write('red', 'The cart is empty.\n')]),
    'builder 1#2': [remove('red'), learn('an empty cart', 'a full cart')],
    'builder 2': [work, call('handback', { task: '2.2', reason: 'It needs your login.' })],
    'builder 3': [work, reject('BLOCKED: Which search engine?')],
    'builder 4#1': [work, reject('BLOCKED: Which currency?')],
    'reviewer 4': turns([reject('A negative price is accepted.')], [approve('Prices are checked.')]),
  },
});
try {
  await project.exits(3, 'run');
  await project.exits(0, 'skip');
  await project.exits(3, 'run');
  await project.exits(0, 'reject', '--feedback', 'Swiss francs.');
  await project.exits(0, 'note', '--feedback', 'Round half up.');
  const run = project.start('run', '--mode', 'manual');
  await project.recorded('review-requested');
  await run.kill();

  const store = path.dirname(project.journal());
  const trees = project.git('for-each-ref', '--format=%(objectname) %(refname)', 'refs/ralph-loop').split('\n');
  const stored = {
    store: path.relative(project.root, store),
    path: fs.readFileSync(path.join(store, 'path'), 'utf8'),
    files: textsOf(
      Object.keys(project.files()).filter((file) => !file.endsWith('.html')),
      (file) => project.read(file),
    ),
    snapshots: Object.fromEntries(trees.map((line) => line.split(' ')).map(([tree, ref]) => [ref, filesOf(tree)])),
  };
  fs.mkdirSync(folder, { recursive: true });
  fs.copyFileSync(project.journal(), path.join(folder, 'journal.jsonl'));
  fs.writeFileSync(path.join(folder, 'repository.json'), `${JSON.stringify(stored, null, 2)}\n`);
} finally {
  await project.dispose();
}

function filesOf(tree) {
  const files = project.git('ls-tree', '-r', '--name-only', tree).split('\n');
  return textsOf(files, (file) => project.sh(`git show '${tree}:${file}'; echo .`).slice(0, -1));
}

function textsOf(files, read) {
  return Object.fromEntries(files.map((file) => [file, read(file)]));
}

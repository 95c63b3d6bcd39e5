// A repository and the runner's state in it, as a folder of text: journal.jsonl, and repository.json for all the rest.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const STORE = '.git/ralph-loop';
/** These name the processes of the machine that recorded, or are made again on demand. */
const PASSING = /^\.git\/ralph-loop\/[^/]+\/(lock|processes|scratch)\//;

/** The texts of a stored run, by file name. It keeps the git objects that `git gc` would keep. */
export function textsOfRun(project) {
  const journal = path.relative(project.root, project.journal());
  const files = [...Object.keys(project.files()), ...Object.keys(project.files(STORE))].filter(
    (file) => file !== journal && !PASSING.test(file) && path.basename(file) !== 'summary.html',
  );
  const lines = (...args) => project.git(...args).split('\n');
  const ids = lines('rev-list', '--objects', '--all', '--indexed-objects', '--no-object-names');
  const repository = {
    journal,
    files: Object.fromEntries(files.map((file) => [file, project.read(file)])),
    head: project.git('symbolic-ref', 'HEAD'),
    index: lines('ls-files', '--stage'),
    refs: lines('for-each-ref', '--format=%(refname) %(objectname)'),
    ...objectsOf(project, ids),
  };
  return { 'journal.jsonl': project.read(journal), 'repository.json': `${JSON.stringify(repository, null, 2)}\n` };
}

function objectsOf(project, ids) {
  const objects = { commit: {}, tree: {}, blob: {} };
  for (const id of ids) {
    const type = project.git('cat-file', '-t', id);
    const text = git(project, ['cat-file', '-p', id]);
    objects[type][id] = type === 'tree' ? text.split('\n').slice(0, -1) : text;
  }
  return { commits: objects.commit, trees: objects.tree, blobs: objects.blob };
}

/** Puts the stored run into a project that has no commit, in place of its files. */
export function restoreRun(project, folder) {
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  const { journal, files, head, index, refs, commits, trees, blobs } = JSON.parse(read('repository.json'));
  const asLines = (lines) => lines.map((line) => `${line}\n`).join('');

  writeObjects(project, 'blob', blobs);
  const listings = Object.values(trees).map(asLines).join('\n');
  requireIds(trees, git(project, ['mktree', '--missing', '--batch'], listings));
  writeObjects(project, 'commit', commits);
  git(project, ['update-ref', '--stdin'], asLines(refs.map((ref) => `create ${ref}`)));
  git(project, ['symbolic-ref', 'HEAD', head]);
  git(project, ['update-index', '--index-info'], asLines(index));

  for (const name of fs.readdirSync(project.root))
    if (name !== '.git') fs.rmSync(project.path(name), { recursive: true });
  project.writeAll({ ...files, [journal]: read('journal.jsonl') });
  git(project, ['update-index', '-q', '--refresh']);
}

function writeObjects(project, type, texts) {
  const files = Object.entries(texts).map(([id, text]) => {
    const file = path.join(project.stage, id);
    fs.writeFileSync(file, text);
    return file;
  });
  requireIds(texts, git(project, ['hash-object', '-w', '-t', type, '--', ...files]));
}

function requireIds(objects, output) {
  const changed = Object.keys(objects).filter((id) => !output.includes(id));
  if (changed.length > 0) throw new Error(`These stored objects no longer match their ids: ${changed.join(', ')}`);
}

function git({ root, env }, args, input) {
  return execFileSync('git', args, { cwd: root, env, input, encoding: 'utf8' });
}

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { replaceEntries } from '../../src/git/replace-entries';
import { differences } from '../../src/git/trees';

// They sort differently as files and as folders, or mean something to a pathspec or a line.
const name = fc.constantFrom('a', 'a.b', 'a0', 'é', '*', ':x', 'line\nbreak');
const file = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const mode = fc.constantFrom('100644', '100755', '120000');
const isAbove = (a, b) => b.startsWith(`${a}/`);
const withoutClashes = (pairs) =>
  pairs.filter(([one, kind]) => !kind || !pairs.some(([other, otherKind]) => otherKind && isAbove(one, other)));

test.each(['sha1', 'sha256'])(
  'replaced entries and their differences are those that git gives, with %s',
  async (format) => {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-loop-entries-'));
    onTestFinished(() => fs.rmSync(root, { recursive: true }));
    const env = { PATH: process.env.PATH, HOME: root };
    const git = (args, input) => execFileSync('git', args, { cwd: root, env, input, encoding: 'utf8' }).trim();
    git(['init', '-q', `--object-format=${format}`]);
    const repository = { root, gitDir: path.join(root, '.git'), scratch: path.join(root, 'scratch') };
    const [old, fresh] = ['old', 'new'].map((text) => git(['hash-object', '-w', '--stdin'], text));
    const throughIndex = (pairs, id) => {
      const lines = pairs.map(([each, kind]) => `${kind ?? 0} ${id}\t${each}\0`);
      git(['update-index', '-z', '--index-info'], lines.join(''));
      return git(['write-tree']);
    };
    const files = (kind) =>
      fc.uniqueArray(fc.tuple(file, kind), { selector: ([each]) => each, maxLength: 12 }).map(withoutClashes);

    const property = fc.asyncProperty(files(mode), files(fc.option(mode, { freq: 2 })), async (before, changes) => {
      fs.rmSync(path.join(root, '.git/index'), { force: true });
      const tree = throughIndex(before, old);
      const entries = new Map(changes.map(([each, kind]) => [each, kind && { mode: kind, id: fresh }]));
      const replaced = await replaceEntries(repository, tree, entries);
      expect(replaced).toBe(throughIndex(changes, fresh));
      const paths = (await differences(root, tree, replaced)).map((difference) => `${difference.path}\0`);
      expect(paths.join('')).toBe(git(['diff-tree', '-r', '-z', '--name-only', tree, replaced]));
    });

    await fc.assert(property, { seed: 7, numRuns: 80 });
  },
);

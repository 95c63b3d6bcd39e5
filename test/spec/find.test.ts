import path from 'node:path';
import { expect, test } from 'vitest';
import { documentsOf, findSpecs, locateSpec, resolveSpec, specFolders } from '../../src/spec/find';
import { readSpec } from '../../src/spec/parse';
import { writeSkeleton } from '../../src/spec/write/new-spec';
import { unitsOf } from '../../src/spec/units';
import { folderWith, KIRO, namesOf, refusalOf } from './project';

const projectWith = (...files: string[]) => folderWith(Object.fromEntries(files.map((file) => [file, '- [ ] 1. A\n'])));

test("every tool's specs are found, in packages too, but not those of dependencies or finished changes", () => {
  const root = projectWith(
    KIRO,
    'specs/001-till/tasks.md',
    'openspec/changes/add-cart/tasks.md',
    'openspec/changes/archive/old/tasks.md',
    '.ralph/fix_plan.md',
    'scripts/ralph/prd.json',
    'packages/api/.kiro/specs/login/tasks.md',
    'node_modules/left/.kiro/specs/pad/tasks.md',
    'submodule/.git',
    'submodule/prd.json',
    'docs/chores.md',
  );
  expect(findSpecs(root).map((spec) => `${spec.format} ${spec.name} ${spec.path}`)).toEqual([
    'kiro shop .kiro/specs/shop/tasks.md',
    'openspec add-cart openspec/changes/add-cart/tasks.md',
    'speckit 001-till specs/001-till/tasks.md',
    'ralph fix_plan .ralph/fix_plan.md',
    'kiro login packages/api/.kiro/specs/login/tasks.md',
    'ralph prd scripts/ralph/prd.json',
  ]);
});

test.each(['shop', 'Shop', '../.kiro/specs/shop/', KIRO, '.kiro/specs/shop/design.md'])(
  'from a subfolder, "%s" means the shop, although a source folder has that name too',
  (argument) => {
    const root = projectWith(KIRO, '.kiro/specs/shop/design.md', 'specs/001-till/tasks.md', 'src/shop/cart.js');
    expect(resolveSpec(root, path.join(root, 'src'), argument).path).toBe(KIRO);
  },
);

test('a Spec Kit feature answers to its number and to the rest of its name', () => {
  const root = projectWith(KIRO, 'specs/001-till/tasks.md');
  expect(['001', 'till'].map((word) => resolveSpec(root, root, word).name)).toEqual(['001-till', '001-till']);
});

test('with no argument, the only spec of the working folder is meant, and a choice of several is refused', () => {
  const root = projectWith(KIRO, 'api/.kiro/specs/shop/tasks.md', 'api/src/app.js');
  expect(resolveSpec(root, path.join(root, 'api/src'), undefined).path).toBe('api/.kiro/specs/shop/tasks.md');
  expect(refusalOf(() => resolveSpec(root, root, undefined))).toMatch(/^no-spec: There are several.*api\/\.kiro/s);
  expect(refusalOf(() => resolveSpec(root, root, 'shop'))).toContain('"shop" fits several specs');
});

test('a spec that is not there is refused with what there is', () => {
  const root = projectWith(KIRO, '.kiro/specs/draft/requirements.md');
  expect(refusalOf(() => resolveSpec(root, root, 'shpo'))).toContain(`shop  (${KIRO})`);
  expect(refusalOf(() => resolveSpec(root, root, 'draft'))).toContain('no tasks.md in .kiro/specs/draft');
  const empty = projectWith();
  expect(refusalOf(() => resolveSpec(empty, empty, undefined))).toContain('ralph-loop new');
});

test('a watcher is given the places where specs can appear, and never the whole repository', () => {
  const root = projectWith('api/package.json', 'src/app.js');
  const watched = specFolders(root).map((place) => path.relative(root, place).replaceAll(path.sep, '/'));
  expect(watched).toEqual(expect.arrayContaining(['.kiro/specs', 'openspec/changes', 'prd.json', 'api/.kiro/specs']));
  expect(watched.filter((place) => place === '' || place.startsWith('src'))).toEqual([]);
});

test("a spec's documents leave out the runner's reports", () => {
  const files = ['bugfix.md', 'design.md', 'tasks.md', 'progress.md', 'specs_time.md', 'summary.html'];
  const root = projectWith(...files.map((file) => `.kiro/specs/shop/${file}`));
  expect(documentsOf(locateSpec(root, KIRO)).map((file) => path.basename(file))).toEqual(files.slice(0, 3));
});

test('a new spec is found, reads without a warning, and is never written over', () => {
  const root = projectWith();
  const location = writeSkeleton(root, 'user-login');
  const spec = readSpec(location);
  const units = unitsOf(spec, { granularity: 'task', optional: false });

  expect(findSpecs(root)).toEqual([location]);
  expect(spec.warnings).toEqual([]);
  expect(namesOf(units)).toBe('1 2 3');
  expect(units.at(-1)?.checkpoint).toBe(true);
  expect(refusalOf(() => writeSkeleton(root, 'user-login'))).toContain('already exists');
});

test.each(['', '..', 'a/b', 'a b', '-x', 'nul'])('"%s" is refused as the name of a new spec', (name) => {
  expect(refusalOf(() => writeSkeleton(projectWith(), name))).toMatch(/^bad-argument/);
});

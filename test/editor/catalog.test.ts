// The catalog on a real folder, with no editor around it.
import { createHook } from 'node:async_hooks';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Catalog } from '../../src/editor/specs/catalog';
import { bareEnvironment } from './support/home.mjs';
import { Project, specFile, tasksOf } from './support/project.mjs';
import { until } from './support/until.mjs';

function open(files: Record<string, string>) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'catalog-')));
  const project = new Project({ home, env: bareEnvironment(home) }, 'shop', { files });
  const catalog = new Catalog();
  onTestFinished(() => {
    catalog.dispose();
    fs.rmSync(home, { recursive: true });
  });
  catalog.setFolders([project.root]);
  const shows = (expected: string) =>
    until(
      () => catalog.specs.map(({ location, state }) => `${location.name}:${state.order.length}`).join() === expected,
    );
  return { project, catalog, shows };
}

test('specs are found when their folders are made, removed and made again', async () => {
  const { project, shows } = open({});
  for (const name of ['cart', 'pay']) {
    project.write({ [specFile(name)]: tasksOf('One') });
    await shows(`${name}:1`);
    project.write({ [specFile(name)]: tasksOf('One', 'Two') });
    await shows(`${name}:2`);
    project.write({ '.kiro': null });
    await shows('');
  }
  expect(project.has('.git/ralph-loop')).toBe(false);
});

test('nothing polls: once all is read, no timer is left', async () => {
  const timers = new Set<number>();
  const hook = createHook({
    init: (id, type) => void (type === 'Timeout' && /src.editor|chokidar/.test(new Error().stack!) && timers.add(id)),
    destroy: (id) => void timers.delete(id),
  }).enable();
  onTestFinished(() => void hook.disable());
  const { project, shows } = open({ [specFile('cart')]: tasksOf('One') });
  project.write({ [specFile('cart')]: tasksOf('One', 'Two') });
  await until(() => timers.size > 0 || sleep(1, false));
  await shows('cart:2');

  await expect.poll(() => timers.size, { timeout: 30_000 }).toBe(0);
});

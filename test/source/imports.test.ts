import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { repositoryWith } from '../support';
import { cyclesOf, importGraph } from './import-graph';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const cyclesAmong = (files) => cyclesOf(importGraph(repositoryWith({ files, git: false }).root, ['.']));

test('src and webview have no import cycle, not even of types', () => {
  const graph = importGraph(ROOT, ['src', 'webview']);

  for (const entry of ['src/cli/main.ts', 'webview/main.tsx']) expect(graph.get(entry)?.length).toBeGreaterThan(0);
  expect(cyclesOf(graph)).toEqual([]);
});

test.each([
  "import { a } from '../a';",
  "import type { A } from '../a';",
  "import '../a';",
  "export * as all from '../a';",
  "export type { A } from '../a';",
  "export type C = import('../a').A;",
  "export const load = () => <p onClick={() => import('../a')}>It's late</p>;",
])('it finds a cycle that is closed by: %s', (line) => {
  const files = { 'a.ts': "import './b';", 'b/index.ts': "import './c';", 'b/c.tsx': line };

  expect(cyclesAmong(files)).toEqual(['a.ts -> b/index.ts -> b/c.tsx -> a.ts']);
});

test('two routes to one file are no cycle, and a comment is no import', () => {
  const files = { 'a.ts': "import './b'; import './c';", 'b.ts': "import './c';", 'c.ts': "// import './a';" };

  expect(cyclesAmong(files)).toEqual([]);
});

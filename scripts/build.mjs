// Bundles the extension, the webview and the command line into dist/.
import fs from 'node:fs';
import path from 'node:path';
import { installDependencies, ROOT } from './dependencies.mjs';
import { writeSchema } from './schema.mjs';

installDependencies();
const { build } = await import('esbuild');
const outdir = path.join(ROOT, 'dist');

/** Node parses a whole file before it runs any of it, so each `import()` of our own code becomes a file of its own. */
function lazyFiles(found) {
  const setup = (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer, path: target, resolveDir }) => {
      if (kind !== 'dynamic-import' || !importer.startsWith(path.join(ROOT, 'src'))) return undefined;
      const source = path.resolve(resolveDir, target);
      const name = path.relative(path.join(ROOT, 'src'), source).replaceAll(path.sep, '-');
      found.set(name, `${source}.ts`);
      return { path: `./${name}.js`, external: true };
    });
  return { name: 'lazy-files', setup };
}

async function buildForNode(entries) {
  const wanted = new Map(Object.entries(entries));
  // The loop also meets the entries that each build adds.
  for (const [name, source] of wanted) {
    await build({
      absWorkingDir: ROOT,
      entryPoints: { [name]: source },
      outdir,
      bundle: true,
      minify: true,
      platform: 'node',
      format: 'cjs',
      target: 'node18',
      external: ['vscode'],
      // The package's default build cannot be bundled.
      alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
      supported: { 'dynamic-import': false },
      plugins: [lazyFiles(wanted)],
      logLevel: 'warning',
    });
  }
}

const present = (entries) =>
  Object.fromEntries(Object.entries(entries).filter(([, file]) => fs.existsSync(path.join(ROOT, file))));

await buildForNode(
  present({ cli: 'src/cli/main.ts', extension: 'src/editor/extension.ts', 'demo-agent': 'src/demo/agent.ts' }),
);
await build({
  absWorkingDir: ROOT,
  entryPoints: present({ webview: 'webview/main.tsx' }),
  outdir,
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'es2022',
  logLevel: 'warning',
});
fs.mkdirSync(outdir, { recursive: true });
for (const file of ['codicon.css', 'codicon.ttf']) {
  fs.copyFileSync(path.join(ROOT, 'node_modules/@vscode/codicons/dist', file), path.join(outdir, file));
}
await writeSchema(build);

// Bundles the extension, the webview, the command line and its demo into dist/, and writes the config's schema.
import fs from 'node:fs';
import path from 'node:path';
import { installDependencies, ROOT } from './dependencies.mjs';
import { bundledFiles, writeNotices } from './notices.mjs';
import { writeSchema } from './schema.mjs';

installDependencies();
const { build } = await import('esbuild');
const outdir = path.join(ROOT, 'dist');
/** The sources of all that is in dist/. */
const shipped = [];

async function bundle(options) {
  const common = { absWorkingDir: ROOT, outdir, bundle: true, minify: true, metafile: true, logLevel: 'warning' };
  const { metafile } = await build({ ...common, ...options });
  shipped.push(...bundledFiles(metafile));
}

function copy(source, name) {
  fs.cpSync(path.join(ROOT, source), path.join(outdir, name), { recursive: true });
  shipped.push(source);
}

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
    await bundle({
      entryPoints: { [name]: source },
      platform: 'node',
      format: 'cjs',
      target: 'node18',
      external: ['vscode'],
      // The package's default build cannot be bundled.
      alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
      supported: { 'dynamic-import': false },
      plugins: [lazyFiles(wanted)],
    });
  }
}

// Whatever an earlier build left would be packaged too.
fs.rmSync(outdir, { recursive: true, force: true });
await buildForNode({ cli: 'src/cli/main.ts', extension: 'src/editor/extension.ts', 'demo-agent': 'src/demo/agent.ts' });
await bundle({ entryPoints: { webview: 'webview/main.tsx' }, format: 'iife', target: 'es2022' });
copy('node_modules/@vscode/codicons/dist/codicon.css', 'codicon.css');
copy('node_modules/@vscode/codicons/dist/codicon.ttf', 'codicon.ttf');
copy('demo/project', 'demo-project');
copy('demo/work', 'demo-work');
writeNotices(shipped, path.join(outdir, 'THIRD-PARTY-NOTICES.txt'));
await writeSchema(build);

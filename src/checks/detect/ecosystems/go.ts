import path from 'node:path';
import { quote } from '../../syntax/shell';
import type { Detected } from '../ecosystem';
import type { Folder } from '../folder';

/** `./...` stops at a nested module, so each module of a go.work is named. */
export function go(folder: Folder): Detected[] {
  const used = (folder.read('go.work') ?? '').replace(/\/\/.*/g, '').matchAll(/^\s*(?:use\s+)?"?(\.[^\s"]*)"?\s*$/gm);
  const modules = [...new Set(['.', ...[...used].map(([, module = '']) => path.posix.join(module, '.'))])].filter(
    (module) => !module.startsWith('..') && folder.has(`${module}/go.mod`),
  );
  if (modules.length === 0) return [];
  const packages = modules.map((module) => quote(module === '.' ? './...' : `./${module}/...`, folder.machine.windows));
  const covers = (inner: Folder): boolean => modules.includes(folder.pathTo(inner));
  return [{ kind: 'tests', command: `go test ${packages.join(' ')}`, tool: /\bgo test\b/, covers }];
}

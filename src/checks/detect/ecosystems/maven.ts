import path from 'node:path';
import type { Detected } from '../ecosystem';
import type { Folder } from '../folder';
import { wrapperOf } from './wrapper';

export function maven(folder: Folder): Detected[] {
  if (!folder.has('pom.xml')) return [];
  const command = `${wrapperOf(folder, 'mvnw', '.cmd') ?? 'mvn'} -B test`;
  return [{ kind: 'tests', command, tool: /\bmvnw?\b.*\b(?:test|verify)\b/, covers: (inner) => builds(folder, inner) }];
}

function builds(folder: Folder, inner: Folder): boolean {
  const pom = (folder.read('pom.xml') ?? '').replace(/<!--.*?-->/gs, '');
  const modules = [...pom.matchAll(/<module>([^<]+)</g)].map(([, name = '']) => path.posix.join(name.trim(), '.'));
  const between = inner.selfAndParents.slice(0, inner.selfAndParents.indexOf(folder));
  return between.some((one) => modules.includes(folder.pathTo(one)) && (one === inner || builds(one, inner)));
}

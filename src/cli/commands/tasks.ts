import { resolveSpec } from '../../spec/find';
import { readSpec } from '../../spec/parse';
import { print, printError, printJson } from '../output/print';
import { projectRoot } from '../root';

export function tasks(argument: string | undefined, { json }: { json?: boolean }): void {
  const { location, tasks: all, warnings } = readSpec(resolveSpec(projectRoot(), process.cwd(), argument));
  if (json) return printJson({ spec: location.path, format: location.format, tasks: all, warnings });
  print(
    ['bold', location.path],
    [
      'dim',
      `  ${location.format}, ${all.filter(({ status }) => status === 'done').length} of ${all.length} ${all.some(({ parentLine }) => parentLine !== null) ? 'tasks and subtasks' : 'tasks'} done`,
    ],
  );
  const depths = new Map<number | null, number>();
  for (const { line, parentLine, status, name, title, optional } of all) {
    const depth = (depths.get(parentLine) ?? -1) + 1;
    depths.set(line, depth);
    print('  '.repeat(depth), status === 'done' ? ['green', '[x]'] : '[ ]', ` ${name} ${title}`, [
      'dim',
      optional ? ' (optional)' : '',
    ]);
  }
  for (const { line, message } of warnings) printError(['yellow', `! ${location.path}:${line}: ${message}`]);
}

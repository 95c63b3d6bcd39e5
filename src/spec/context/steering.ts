import path from 'node:path';
import picomatch from 'picomatch';
import { parseDocument } from 'yaml';

/** A steering file as its front matter describes it. */
export interface SteeringFile {
  body: string;
  inclusion: 'always' | 'fileMatch' | 'manual' | 'auto';
  /** The names by which a task can ask for this file, as in `#name`. */
  names: string[];
  patterns: string[];
  description: string;
}

const FRONT_MATTER = /^---[ \t]*\n(?:([^]*?)\n)??---[ \t]*(?:\n|$)/;
const MODES = ['fileMatch', 'manual', 'auto'] as const;

export function parseSteering(file: string, text: string): SteeringFile {
  const [whole = '', header = ''] = FRONT_MATTER.exec(text) ?? [];
  const fields = fieldsOf(header);
  const [mode = ''] = stringsOf(fields.inclusion);
  return {
    body: text.slice(whole.length).trim(),
    inclusion: MODES.find((known) => known.toLowerCase() === mode.toLowerCase()) ?? 'always',
    names: [path.parse(file).name, ...stringsOf(fields.name)],
    patterns: stringsOf(fields.fileMatchPattern),
    description: stringsOf(fields.description).join(' '),
  };
}

/** Whether a task with this text calls for the file by name, or works on one of the files that it is for. */
export function isCalledFor(steering: SteeringFile, taskText: string, files: readonly string[]): boolean {
  const tags = Array.from(taskText.matchAll(/(?<![\w&/#])#([\p{L}\d_-]+)/gu), ([, name]) => name);
  if (steering.names.some((name) => tags.includes(name))) return true;
  if (steering.inclusion !== 'fileMatch') return false;
  return steering.patterns.some((pattern) => {
    // As in .gitignore, a pattern with no slash holds in every folder.
    const matches = picomatch(pattern, { dot: true, basename: !pattern.includes('/') });
    return files.some((file) => matches(file));
  });
}

function fieldsOf(header: string): Record<string, unknown> {
  if (header === '') return {};
  try {
    const document = parseDocument(header);
    if (document.errors.length === 0) return { ...(document.toJS() as object) };
  } catch {
    // YAML takes an unquoted glob such as *.ts for an unknown alias, so the header is then read line by line.
  }
  const pairs = Array.from(header.matchAll(/^(\w+):(.*)$/gm), ([, key = '', value = '']): [string, string] => [
    key,
    value.trim().replace(/^(["'])(.*)\1$/, '$2'),
  ]);
  return Object.fromEntries(pairs);
}

function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === 'string' && item !== '');
}

import { record, text } from './json';

/** The fields of a tool's input that say best what the call is about, best first. */
const SUBJECTS = [
  'command',
  'file_path',
  'filePath',
  'notebook_path',
  'pattern',
  'path',
  'url',
  'query',
  'description',
];

/** Builds a label such as "Bash npm test". Our own tools lose the prefix that each agent gives them. */
export function labelOf(tool: string, input: unknown): string {
  const fields = record(input);
  const subject = SUBJECTS.map((name) => text(fields[name])).find(Boolean) ?? '';
  return `${/ralph_loop_[a-z]+$/.exec(tool)?.[0] ?? tool} ${subject}`.trim();
}

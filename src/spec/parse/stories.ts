import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Scan, Section, TaskEntry, TickMark, Warning } from '../types';

const MAX_DEPTH = 100;
const SPELLING = { done: 'true', open: 'false' };

/** Reads the user stories of a prd.json. A broken file gives a fault, and the stories that are still readable. */
export function scanStories(text: string): Scan {
  if (isTooDeep(text)) {
    const fault = { problem: `the JSON is nested more than ${MAX_DEPTH} levels deep.`, nextSteps: ['Flatten it.'] };
    return { entries: [], marks: [], warnings: [], fault };
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const lineAt = lineFinderFor(text);
  const section: Section = { title: null, lead: [], notes: [] };
  const entries: TaskEntry[] = [];
  const warnings: Warning[] = [];
  const warn = (node: Node, message: string): void => {
    warnings.push({ line: lineAt(node.offset), message });
  };

  const stories = fieldOf(root, 'userStories');
  if (root && stories?.type !== 'array') warn(root, 'Tasks are read from a top-level "userStories" array only.');
  for (const story of stories?.type === 'array' ? (stories.children ?? []) : []) {
    if (!story.children?.length || story.type !== 'object') {
      warn(story, 'This is not read as a task: a story is an object with an "id", a "title" and "passes".');
      continue;
    }
    const passes = fieldOf(story, 'passes');
    if (!passes) warn(story, 'This story has no "passes". It is read as open, and its tick will add that key.');
    else if (passes.type !== 'boolean') warn(passes, 'This "passes" is neither true nor false, and is read as open.');
    const entry = entryOf(story, lineAt((passes?.parent ?? story).offset), markOf(text, story, passes), section);
    entries.push(entry);
  }
  const [error] = errors;
  const fault = error && {
    problem: `line ${lineAt(error.offset)}: this is not valid JSON (${printParseErrorCode(error.error)}).`,
    nextSteps: ['Fix the JSON at that line.'],
    line: lineAt(error.offset),
  };
  return { entries, marks: entries.map(({ mark }) => mark), warnings, fault: fault ?? null };
}

function entryOf(story: Node, line: number, mark: TickMark, section: Section): TaskEntry {
  const fields = getNodeValue(story) as Record<string, unknown>;
  const id = wordsOf(fields.id);
  const title = wordsOf(fields.title) ?? wordsOf(fields.description) ?? id ?? 'Untitled story';
  const details = Object.entries(fields)
    .filter(([key]) => !['id', 'title', 'passes', 'priority'].includes(key))
    .flatMap(([key, value]) => describe(key, value));
  const status = mark.text === 'true' ? 'done' : 'open';
  return {
    task: { line, id, title, name: '', status, optional: false, parentLine: null },
    parent: null,
    children: [],
    section,
    source: [id === null ? title : `${id}: ${title}`, ...details].map((text) => ({ line, text })),
    mark,
    priority: typeof fields.priority === 'number' ? fields.priority : undefined,
    dependsOn: Array.isArray(fields.dependsOn) ? fields.dependsOn.flatMap((each) => wordsOf(each) ?? []) : undefined,
  };
}

function describe(key: string, value: unknown): string[] {
  if (value === '' || value === null) return [];
  const show = (item: unknown): string => (typeof item === 'string' ? item : JSON.stringify(item));
  if (!Array.isArray(value)) return [`${key}: ${show(value)}`];
  return value.length === 0 ? [] : [`${key}:`, ...value.map((item) => `- ${show(item)}`)];
}

function markOf(text: string, story: Node, passes: Node | undefined): TickMark {
  if (!passes) return { offset: story.offset + 1, text: '', spelling: { done: ' "passes": true,', open: '' } };
  return { offset: passes.offset, text: text.slice(passes.offset, passes.offset + passes.length), spelling: SPELLING };
}

function wordsOf(value: unknown): string | null {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() || null : null;
}

/** If a key is repeated, the last one counts, as it does for JSON.parse. */
function fieldOf(node: Node | undefined, key: string): Node | undefined {
  if (node?.type !== 'object') return undefined;
  return node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

/** The parser recurses, so depth is measured before it runs. */
function isTooDeep(text: string): boolean {
  const scanner = createScanner(text, true);
  let depth = 0;
  while (scanner.getPosition() < text.length && depth <= MAX_DEPTH) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === '{' || first === '[') depth++;
    if (first === '}' || first === ']') depth = Math.max(0, depth - 1);
  }
  return depth > MAX_DEPTH;
}

function lineFinderFor(text: string): (offset: number) => number {
  const ends = Array.from(text.matchAll(/\r\n|\n|\r/g), ({ index }) => index);
  return (offset) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[middle] ?? Infinity) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

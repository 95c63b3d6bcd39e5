import type { Granularity } from '../../core/units';
import { expectationOf, expectationOfLead, isCheckpoint } from './kinds';
import { textOf } from '../parse/markdown';
import { ancestorsOf, awaitsSubtask, isOpen, isOptional, requiredChildrenOf, subtreeOf } from './subtasks';
import type { Entry, Section, SourceLine, Spec, SpecUnit, Task } from '../types';

const MAX_LEAD_CHARACTERS = 2000;
const MANY_TASKS = 24;

/** The units of work in the order of work, finished and optional ones included. */
export function unitsOf(spec: Spec, options: { granularity: Granularity; optional: boolean }): SpecUnit[] {
  const entries = inOrderOfWork(spec.entries);
  const roots = entries.filter(({ parent }) => parent === null);
  const surroundings = new Surroundings();
  switch (options.granularity) {
    case 'task':
      return roots.map((root) => surroundings.frame(root, unitOf(root, subtreeOf(root), options.optional)));
    case 'subtask':
      return leafUnitsOf(entries, surroundings);
    case 'section':
      return sectionsOf(roots).map(([first, ...others]) => {
        const members = [first, ...others].flatMap(subtreeOf);
        const unit = unitOf(first, members, options.optional, first.section.notes);
        return { ...surroundings.frame(first, unit), title: first.section.title ?? unit.title };
      });
  }
}

/** The file's order, but for stories: they go by priority, and each after those that it depends on. */
function inOrderOfWork(entries: Entry[]): Entry[] {
  if (!entries.some(({ priority, dependsOn }) => (priority ?? dependsOn) !== undefined)) return entries;
  const rankOf = ({ priority }: Entry): number => priority ?? Number.MAX_SAFE_INTEGER;
  const byName = new Map(entries.map((entry) => [entry.task.name, entry]));
  const [met, placed] = [new Set<Entry>(), new Set<Entry>()];
  const stack = entries.toSorted((a, b) => rankOf(a) - rankOf(b)).reverse();
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    if (met.has(entry)) placed.add(entry);
    else {
      met.add(entry);
      const needed = (entry.dependsOn ?? []).flatMap((name) => byName.get(name) ?? []);
      stack.push(entry, ...needed.filter((each) => !met.has(each)).reverse());
    }
  }
  return [...placed];
}

/** Whether the list has dozens of open one-line tasks under headings, so that `section` would save most agent runs. */
export function suggestsSections(spec: Spec): boolean {
  const open = spec.entries.filter((entry) => entry.parent === null && isOpen(entry) && !entry.task.optional);
  // A line that wraps is still one line, while a bullet under it is a detail.
  const short = open.filter(
    ({ children, source }) => children.length === 0 && !source.slice(1).some(({ text }) => /^\s*[-*+]\s/.test(text)),
  );
  const sections = sectionsOf(open).length;
  return short.length >= MANY_TASKS && short.length >= 0.75 * open.length && sections > 1 && sections * 2 < open.length;
}

function unitOf(head: Entry, members: Entry[], withOptional: boolean, notes: SourceLine[] = []): SpecUnit {
  const optional = members.every(isOptional);
  const isAsked = (entry: Entry): boolean => withOptional || optional || !isOptional(entry);
  const asked = members.filter(isAsked);
  const sourceOf = (entries: Entry[]): SourceLine[] => entries.flatMap(({ source }) => source);
  const inOrder = (lines: SourceLine[]): SourceLine[] => lines.sort((a, b) => a.line - b.line);
  const { id, title, name, line } = head.task;
  return {
    id,
    title,
    name,
    line,
    optional,
    parts: tasksOf(asked.filter(isOpen)),
    boxes: tasksOf(members),
    leftOut: tasksOf(members.filter((entry) => isOpen(entry) && !isAsked(entry))),
    text: textOf(inOrder([...sourceOf(members), ...notes])),
    checkpoint: asked.every(({ task, source }) => isCheckpoint(task.title, source.slice(1))),
    expects: expectationOf(inOrder(sourceOf(asked))),
  };
}

/** A parent whose subtasks are all optional counts as a leaf, since nothing else would ever tick it. */
function leafUnitsOf(entries: Entry[], surroundings: Surroundings): SpecUnit[] {
  const leaves = entries.filter((entry) => requiredChildrenOf(entry).length === 0);
  const units = new Map(leaves.map((leaf) => [leaf, surroundings.frame(leaf, unitOf(leaf, [leaf], false))]));
  for (const entry of entries) {
    if (units.has(entry) || !isOpen(entry) || awaitsSubtask(entry)) continue;
    // An open parent of finished subtasks reopens the last of them, so that the list of units never changes with a tick.
    const unit = units.get(lastLeafOf(entry));
    unit?.parts.push(entry.task);
    unit?.boxes.unshift(entry.task);
    if (unit) unit.checkpoint = false;
  }
  return [...units.values()];
}

function lastLeafOf(entry: Entry): Entry {
  const last = requiredChildrenOf(entry).at(-1);
  return last ? lastLeafOf(last) : entry;
}

function sectionsOf(roots: Entry[]): [Entry, ...Entry[]][] {
  const groups = new Map<Section, [Entry, ...Entry[]]>();
  for (const root of roots) {
    const group = groups.get(root.section);
    if (group) group.push(root);
    else groups.set(root.section, [root]);
  }
  return [...groups.values()];
}

const tasksOf = (entries: Entry[]): Task[] => entries.map(({ task }) => task);

type Frame = Pick<SpecUnit, 'text' | 'expects'>;

/** Gives a unit the heading and the parents above it. Each is worked out once, however many units share it. */
class Surroundings {
  private readonly frames = new Map<Section | Entry, Frame>();

  frame(head: Entry, unit: SpecUnit): SpecUnit {
    let { text, expects } = unit;
    for (const above of [...ancestorsOf(head), head.section]) {
      const frame = this.frames.get(above) ?? frameOf(above);
      this.frames.set(above, frame);
      text = frame.text + text;
      if (!unit.checkpoint) expects ??= frame.expects;
    }
    return { ...unit, text, expects };
  }
}

function frameOf(above: Section | Entry): Frame {
  if ('task' in above) return { text: `${textOf(above.source)}\n`, expects: expectationOf(above.source) };
  const whole = textOf(above.lead).trim();
  const lead = whole.length > MAX_LEAD_CHARACTERS ? `${whole.slice(0, MAX_LEAD_CHARACTERS)} […]` : whole;
  return { text: lead && `${lead}\n\n`, expects: expectationOfLead(above) };
}

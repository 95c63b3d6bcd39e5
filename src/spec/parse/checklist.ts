import { isCitationLine } from '../context/citations';
import type { Scan, Section, SourceLine, TaskEntry, TickMark, Warning } from '../types';
import { boxOf, type Checkbox, isKnownMark, looksLikeBox } from './box';
import { blocksOf, headingsOf, type Hidden, type Line, linesOf } from './markdown';

const MAX_DEPTH = 32;

/** Reads the tasks of a Markdown file. */
export function scanChecklist(text: string, numbersItsTasks: boolean): Scan {
  const lines = linesOf(text);
  const boxes = new Map<Line, Checkbox>();
  for (const line of lines) {
    const box = line.hiddenBy ? undefined : boxOf(line.text);
    if (box) boxes.set(line, box);
  }
  const all = [...boxes.values()];
  const needsId = numbersItsTasks && all[0]?.id !== null;
  const isTask = (box: Checkbox): boolean => box.id !== null || !needsId;
  const spelling = { open: ' ', done: all.some(({ mark }) => mark === 'X') ? 'X' : 'x' };
  const markOf = (line: Line, box: Checkbox): TickMark => ({
    offset: line.offset + box.column,
    text: box.mark,
    spelling,
  });
  const marks = [...boxes].map(([line, box]) => markOf(line, box));

  const headings = new Map(headingsOf(blocksOf(lines)).map(({ line, title }) => [line, title]));
  const tree = new TaskTreeBuilder();
  for (const line of lines) {
    const box = boxes.get(line);
    const heading = headings.get(line.line);
    if (box && isTask(box)) tree.addTask(line, box, markOf(line, box));
    else if (heading !== undefined) tree.addHeading(line, heading);
    else tree.addProse(line, box !== undefined);
    if (tree.depth > MAX_DEPTH) {
      const problem = `line ${line.line}: tasks are nested more than ${MAX_DEPTH} levels deep.`;
      return {
        entries: [],
        marks,
        warnings: [],
        fault: { problem, nextSteps: ['Flatten the list.'], line: line.line },
      };
    }
  }
  const { entries } = tree;
  // A heading that all tasks share is the file's title, and tells nothing about any one of them.
  if (entries[0] && entries[0].section === entries.at(-1)?.section) entries[0].section.lead = [];
  return { entries, marks, warnings: warningsOf(lines, boxes, isTask), fault: null };
}

interface OpenTask {
  entry: TaskEntry;
  indent: number;
  /** Whether every line after the task's own has been indented deeper. */
  encloses: boolean;
}

/** Takes a file's lines in order, and gives each to the task or the section that it belongs to. */
class TaskTreeBuilder {
  readonly entries: TaskEntry[] = [];
  /** The latest task's ancestors, followed by that task. */
  private chain: OpenTask[] = [];
  private section: Section = { title: null, lead: [], notes: [] };
  /** `target` is the list that received the latest line, and `owner` is the task that the list belongs to. */
  private target = this.section.lead;
  private owner: TaskEntry | undefined;
  private blank: Line | undefined;

  get depth(): number {
    return this.chain.length;
  }

  addTask(line: Line, { id, title, mark, optional }: Checkbox, written: TickMark): void {
    this.leaveTasksFor(line);
    // Ids decide the parent before indents do, since many lists do not indent 2.1 under 2.
    const above =
      this.chain.findLast(({ entry }) => entry.task.id !== null && id?.startsWith(`${entry.task.id}.`)) ??
      this.chain.findLast(({ encloses }) => encloses);
    const parent = above?.entry ?? null;
    const status = /x/i.test(mark) ? 'done' : 'open';
    const entry: TaskEntry = {
      task: { line: line.line, id, title, name: '', status, optional, parentLine: parent?.task.line ?? null },
      parent,
      children: [],
      section: this.section,
      source: [],
      mark: written,
    };
    parent?.children.push(entry);
    this.entries.push(entry);
    this.chain.length = above ? this.chain.indexOf(above) + 1 : 0;
    this.chain.push({ entry, indent: line.indent, encloses: true });
    this.blank = undefined;
    this.give(line, entry);
  }

  addHeading(line: Line, title: string): void {
    this.leaveTasksFor(line);
    this.section = { title, lead: [], notes: [] };
    this.blank = undefined;
    this.give(line, undefined);
  }

  addProse(line: Line, isBox: boolean): void {
    if (line.text.trim() === '') {
      if (line.hiddenBy) this.target.push(sourceOf(line));
      else this.blank = line;
      return;
    }
    if (line.hiddenBy && line.hiddenBy.line < line.line) {
      this.target.push(sourceOf(line));
      return;
    }
    if (!line.hiddenBy) this.leaveTasksFor(line);
    this.give(line, this.ownerOf(line, isBox));
  }

  private ownerOf(line: Line, isBox: boolean): TaskEntry | undefined {
    if (!this.owner) return undefined;
    const enclosing = this.chain.findLast(({ indent }) => indent < line.indent);
    // A sentence that wraps without an indent still belongs to the line before it.
    const isBullet = /^\s*[-*+]\s/.test(line.text);
    if (enclosing) return this.blank || isBullet ? enclosing.entry : this.owner;
    const continues = !this.blank || isBullet || line.hiddenBy?.kind === 'code fence' || isCitationLine(line.text);
    return continues && !isBox ? this.owner : undefined;
  }

  private give(line: Line, owner: TaskEntry | undefined): void {
    const hasTask = this.entries.at(-1)?.section === this.section;
    this.owner = owner;
    this.target = owner?.source ?? (hasTask ? this.section.notes : this.section.lead);
    if (this.blank) this.target.push(sourceOf(this.blank));
    this.target.push(sourceOf(line));
    this.blank = undefined;
  }

  private leaveTasksFor(line: Line): void {
    for (const open of this.chain) open.encloses &&= line.indent > open.indent;
  }
}

const sourceOf = ({ line, text }: Line): SourceLine => ({ line, text });

function warningsOf(lines: Line[], boxes: Map<Line, Checkbox>, isTask: (box: Checkbox) => boolean): Warning[] {
  const reported = new Set<Hidden>();
  const messageFor = (line: Line): string | undefined => {
    if (line.hiddenBy) {
      if (reported.has(line.hiddenBy) || !boxOf(line.text)) return undefined;
      reported.add(line.hiddenBy);
      return `Boxes in the ${line.hiddenBy.kind} that starts on line ${line.hiddenBy.line} are not read as tasks.`;
    }
    const box = boxes.get(line);
    if (!box) {
      return looksLikeBox(line.text)
        ? 'This looks like a task but is not read as one. Write it as "- [ ] Title", with those spaces.'
        : undefined;
    }
    if (!isTask(box))
      return 'This box is not read as a task, because tasks here have ids. Give it one, such as "4.", to run it.';
    return isKnownMark(box.mark) ? undefined : `The mark [${box.mark}] is read as open. Only [x] is done.`;
  };
  return lines.flatMap((line) => {
    const message = messageFor(line);
    return message === undefined ? [] : [{ line: line.line, message }];
  });
}

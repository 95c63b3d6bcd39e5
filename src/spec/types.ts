import type { TaskRef, Unit } from '../core/units';

export type SpecFormat = 'kiro' | 'speckit' | 'openspec' | 'ralph' | 'plain';

export interface SpecLocation {
  /** The absolute path of the repository's root, or of the working folder where there is no git. */
  root: string;
  /** The task file, from the root, with forward slashes. */
  path: string;
  name: string;
  format: SpecFormat;
}

/** One box of a task file. Lines count from 1. */
export interface Task extends TaskRef {
  line: number;
  status: 'open' | 'done';
  /** Whether this box has a star. An ancestor's star does not count here. */
  optional: boolean;
  parentLine: number | null;
}

export interface Warning {
  line: number;
  message: string;
}

export interface Spec {
  location: SpecLocation;
  tasks: Task[];
  warnings: Warning[];
  bytes: Buffer;
  /** Where and how each of `tasks` is written, in the same order. Only src/spec looks inside. */
  entries: TaskEntry[];
}

export interface SpecUnit extends Unit {
  line: number;
  /** The whole unit is optional. `parts` then lists its boxes even where optional tasks were not asked for. */
  optional: boolean;
  /** The boxes that are still to be ticked, the unit's own included. The unit is done when this is empty. */
  parts: Task[];
  boxes: Task[];
  /** The unit's source text with its subtasks and details, preceded by its heading and its parents. */
  text: string;
  /** Open optional subtasks that were not asked for. */
  leftOut: Task[];
}

/** A task together with its place in the file and in the tree of tasks. */
export interface TaskEntry {
  task: Task;
  parent: TaskEntry | null;
  children: TaskEntry[];
  section: Section;
  /** The task's own line and details, without those of its subtasks. */
  source: SourceLine[];
  mark: TickMark;
  /** A story's own place in the order of work. The lowest goes first. */
  priority?: number;
  /** The ids that a story says it depends on, where it has such a list. */
  dependsOn?: string[];
}

export interface SourceLine {
  line: number;
  text: string;
}

/** The part of a task file between one heading and the next. */
export interface Section {
  title: string | null;
  /** The heading and the prose before the first task. It is empty if all tasks of the file share the heading. */
  lead: SourceLine[];
  /** Prose after the first task that belongs to no task. */
  notes: SourceLine[];
  /** Whether the section's boxes only describe the plan, which makes them optional. */
  isOverview?: boolean;
}

/** The characters that say whether a task is done. */
export interface TickMark {
  /** The mark's offset in the decoded text. */
  offset: number;
  text: string;
  /** The text to write in place of `text` for each status. */
  spelling: Record<Task['status'], string>;
}

/** The result of parsing a task file. */
export interface Scan {
  entries: TaskEntry[];
  /** The marks of all boxes, including boxes that are not tasks. */
  marks: TickMark[];
  warnings: Warning[];
  /** Why the file cannot be run. */
  fault: { problem: string; nextSteps: string[]; line?: number } | null;
}

import type { TaskRef, Unit } from '../core/units';

export type SpecFormat = 'kiro' | 'speckit' | 'openspec' | 'ralph' | 'plain';

export interface SpecLocation {
  /** Absolute: the repository's root, or the working folder where there is no git. */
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
  /** Its own star. That of an ancestor does not show here. */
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
  entries: Entry[];
}

export interface SpecUnit extends Unit {
  line: number;
  /** All of it is optional. Its `parts` are then listed whether or not optional tasks were asked for. */
  optional: boolean;
  /** The boxes still to tick, its own included. None means that it is done. */
  parts: Task[];
  boxes: Task[];
  /** Its source text with subtasks and details, after the heading and the parents that give it meaning. */
  text: string;
  /** Open optional subtasks that were not asked for. */
  leftOut: Task[];
}

/** A task together with its place in the file and in the tree of tasks. */
export interface Entry {
  task: Task;
  parent: Entry | null;
  children: Entry[];
  section: Section;
  /** Its own line and details, without those of its subtasks. */
  source: SourceLine[];
  mark: Mark;
  /** A story's own place in the order of work. The lowest goes first. */
  priority?: number;
  /** The ids that a story says it depends on, where it has such a list. */
  dependsOn?: string[];
}

export interface SourceLine {
  line: number;
  text: string;
}

/** What stands between one heading and the next. */
export interface Section {
  title: string | null;
  /** The heading and the prose before the first task, where they tell these tasks from others. */
  lead: SourceLine[];
  /** Prose after the first task that belongs to no task. */
  notes: SourceLine[];
  /** Its boxes describe the plan, and so are optional. */
  isAside?: boolean;
}

/** The characters that say whether a task is done. */
export interface Mark {
  /** In the decoded text. */
  offset: number;
  text: string;
  /** What takes the place of `text` to give the task each status. */
  spelling: Record<Task['status'], string>;
}

/** What a parser makes of a task file. */
export interface Scan {
  entries: Entry[];
  /** The marks of all boxes, those that are no task included. */
  marks: Mark[];
  warnings: Warning[];
  /** Why the file cannot be run. */
  fault: { problem: string; nextStep: string } | null;
}

// What a report is made from. The runner gathers it, since this folder reads neither specs nor git.
import type { State, TaskKey, Time } from '../core/state';
import type { Memory } from '../memory/progress';
import type { Mask } from '../text/mask';

export interface ReportInput {
  specName: string;
  /** The task file, from the repository's root. */
  specPath: string;
  state: State;
  /** A runner is working on this spec now. */
  live: boolean;
  criteria: Criterion[];
  /** Every task and subtask, in file order. */
  boxes: Box[];
  /** Of each task's latest standing change. A task may have none here. */
  diffs: Map<TaskKey, Diff>;
  memory: Memory;
  mask: Mask;
  now: Time;
}

/** An acceptance criterion of the spec. */
export interface Criterion {
  id: string;
  path: string;
  text: string;
  /** The names of the tasks or subtasks that cite it. */
  citedBy: string[];
}

export interface Box {
  name: string;
  title: string;
  /** `done` where it is ticked. Anything else counts as open. */
  status: string;
  optional: boolean;
  /** The unit of work that holds it. */
  unit: TaskKey | null;
}

export interface Diff {
  text: string;
  isCut: boolean;
}

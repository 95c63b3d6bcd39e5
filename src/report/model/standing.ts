// How far each task, subtask and criterion can be trusted.
import type { State, TaskKey, TaskState, Tick } from '../../core/state';
import { countedTasks, taskStatusOf, worksOf } from '../../core/tasks';
import type { Box, Criterion } from '../input';
import type { Coverage, CriterionReport, Standing } from './types';

export class Standings {
  private readonly planned: Set<TaskKey>;

  constructor(
    private readonly state: State,
    private readonly boxes: readonly Box[],
    private readonly live: boolean,
  ) {
    this.planned = new Set(countedTasks(state).map(({ key }) => key));
  }

  ofTask(task: TaskState): Standing {
    if (!this.planned.has(task.key)) return 'left-out';
    const status = taskStatusOf(task, this.live);
    return status === 'done' ? ofTick(task.work?.tick) : status;
  }

  ofBox(box: Box): Standing {
    const task = box.unit === null ? undefined : this.state.tasks[box.unit];
    if (!task) return this.ofParent(box);
    if (box.status === 'done') {
      const ticks = worksOf(task).flatMap(({ tick, undone }) => (tick && !undone ? [tick] : []));
      const isBox = ({ name, title }: { name: string; title: string }): boolean =>
        name === box.name || title === box.title;
      return ofTick(ticks.findLast(({ boxes }) => boxes.some(isBox)));
    }
    if (box.optional && !task.unit.parts.some(({ name }) => name === box.name)) return 'left-out';
    const standing = this.ofTask(task);
    return TICKED.includes(standing) ? 'open' : standing;
  }

  /** A box that is in no unit of work stands as the weakest of the subtasks that are. */
  private ofParent(parent: Box): Standing {
    const start = this.boxes.indexOf(parent) + 1;
    const standings: Standing[] = [];
    for (const box of this.boxes.slice(start)) {
      if (!isUnder(box.name, parent.name)) break;
      if (box.unit !== null) standings.push(this.ofBox(box));
    }
    if (parent.status !== 'done')
      return parent.optional ? 'left-out' : standings.includes('skipped') ? 'skipped' : 'open';
    return TICKED.find((standing) => standings.includes(standing)) ?? 'by-hand';
  }
}

/** The weakest first. */
const TICKED: readonly Standing[] = ['forced', 'by-hand', 'unverified', 'verified'];

export function isUnder(name: string, parentName: string): boolean {
  return name.startsWith(`${parentName}.`);
}

function ofTick(tick: Tick | null | undefined): Standing {
  if (!tick) return 'by-hand';
  if (tick.forced) return 'forced';
  return tick.verified ? 'verified' : 'unverified';
}

export function trace(criteria: readonly Criterion[], boxes: readonly Box[], standings: Standings): CriterionReport[] {
  const byName = new Map(boxes.map((box) => [box.name, box]));
  return criteria.map(({ id, path, text, citedBy: names }) => {
    const citedBy = [...new Set(names)].map((name) => {
      const box = byName.get(name);
      return { name, task: box?.unit ?? null, standing: box ? standings.ofBox(box) : 'open' };
    });
    return { id, path, text, coverage: coverageOf(citedBy.map(({ standing }) => standing)), citedBy };
  });
}

function coverageOf(all: readonly Standing[]): Coverage {
  if (all.length === 0) return 'uncited';
  const standings = all.filter((standing) => standing !== 'left-out');
  if (standings.length === 0 || standings.some((each) => UNPROVEN.includes(each))) return 'unproven';
  return standings.every((standing) => standing === 'verified') ? 'verified' : 'open';
}

const UNPROVEN: readonly Standing[] = ['forced', 'by-hand', 'unverified', 'skipped'];

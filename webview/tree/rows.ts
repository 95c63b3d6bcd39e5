// The tree as a flat list of the rows that are in view or can be scrolled to.
import type { Selection } from '../../src/editor/panel/messages';
import type {
  AttemptView,
  CandidateView,
  ScoutTree,
  SpecView,
  StageView,
  StepView,
  TaskView,
} from '../../src/editor/panel/view-types';
import type { Model } from '../model';

export const STATE_FILTERS = {
  all: { label: 'All', fits: () => true },
  waiting: {
    label: 'Needs you',
    fits: ({ state }) => state === 'awaiting-review' || state === 'blocked' || state === 'handed-back',
  },
  open: { label: 'Open', fits: ({ state }) => state !== 'done' },
  done: { label: 'Done', fits: ({ state }) => state === 'done' },
  marked: { label: 'Needs a look', fits: ({ needsLook }) => needsLook },
  skipped: { label: 'Skipped', fits: ({ state }) => state === 'skipped' },
} satisfies Record<string, { label: string; fits: (task: TaskView) => boolean }>;

export interface Filter {
  text: string;
  state: keyof typeof STATE_FILTERS;
}

type Subject =
  | { kind: 'spec'; spec: SpecView }
  | { kind: 'task'; task: TaskView; priority?: string }
  | { kind: 'candidate'; candidate: CandidateView }
  | { kind: 'stage'; stage: StageView }
  | { kind: 'attempt'; attempt: AttemptView }
  | { kind: 'step'; step: StepView };

export type Row = Subject & {
  id: string;
  parent: string | null;
  level: number;
  /** This is the row's position among its siblings, counted from 1. */
  position: number;
  siblings: number;
  /** This is undefined for a row with no children. */
  expanded: boolean | undefined;
  selection: Selection;
};

/** With more specs than this, idle and complete specs start out collapsed. */
const FEW_SPECS = 3;

export function idOf({ spec, task, attempt, part }: Selection): string {
  if (part !== undefined) return `${spec}\npart ${part}`;
  if (task === undefined) return spec;
  return attempt === undefined ? `${spec}\n${task}` : `${spec}\n${task}\n${attempt}`;
}

/** `toggled` holds the rows that the person has opened or closed. */
export function rowsOf(
  model: Pick<Model, 'specs' | 'tasks' | 'scouts'>,
  filter: Filter,
  toggled: Record<string, boolean>,
): Row[] {
  const words = filter.text.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || filter.state !== 'all';
  const fits: (task: TaskView) => boolean = STATE_FILTERS[filter.state].fits;
  const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const specs = model.specs
    .map((spec) => {
      const all = model.tasks[spec.id] ?? [];
      const matches = (task: TaskView): boolean => fits(task) && has(`${spec.name} ${task.name} ${task.title}`);
      const tasks = isFiltered ? all.filter(matches) : all;
      const tree = model.scouts[spec.id];
      const isShown = ({ task, position, title }: CandidateView): boolean =>
        task === null
          ? filter.state === 'all' && has(`${spec.name} ${position} ${title}`)
          : tasks.some(({ key }) => key === task);
      const scout = tree && { ...tree, candidates: tree.candidates.filter(isShown) };
      return { spec, tasks, scout };
    })
    .filter(
      ({ spec, tasks, scout }) => (scout?.candidates ?? tasks).length > 0 || (filter.state === 'all' && has(spec.name)),
    );

  const rows: Row[] = [];
  const add = (subject: Subject, selection: Selection, parent: Row | null, place: Place, opens?: boolean): Row => {
    const id = subject.kind === 'step' ? `${idOf(selection)}\n${place.index}` : idOf(selection);
    const isForced = isFiltered && subject.kind === 'spec';
    // Spreading objects of so many shapes would be the slowest part of a long list, so this assigns in place.
    const row = Object.assign(subject, {
      id,
      selection,
      parent: parent?.id ?? null,
      level: (parent?.level ?? 0) + 1,
      position: place.index + 1,
      siblings: place.of,
      expanded: opens === undefined ? undefined : isForced || (toggled[id] ?? opens),
    });
    rows.push(row);
    return row;
  };
  const addTask = (task: TaskView, parent: Row, place: Place): void => {
    const { attempts } = task;
    const isCurrent = task.state === 'running' || task.state === 'awaiting-review' || task.state === 'blocked';
    const selection = { spec: parent.selection.spec, task: task.key };
    const row = add({ kind: 'task', task }, selection, parent, place, attempts.length > 0 ? isCurrent : undefined);
    if (!row.expanded) return;
    for (const [index, attempt] of attempts.entries()) {
      const { steps, number } = attempt;
      const opens = steps.length > 0 ? index === attempts.length - 1 : undefined;
      const chosen = { ...selection, attempt: number };
      const above = add({ kind: 'attempt', attempt }, chosen, row, { index, of: attempts.length }, opens);
      if (!above.expanded) continue;
      for (const [at, step] of steps.entries())
        add({ kind: 'step', step }, chosen, above, { index: at, of: steps.length });
    }
  };
  const addScout = ({ findings, candidates, stages }: ScoutTree, tasks: TaskView[], parent: Row): void => {
    const children = isFiltered ? candidates : [findings, ...candidates, ...stages];
    for (const [index, child] of children.entries()) {
      const place = { index, of: children.length };
      if ('position' in child) {
        const task = tasks.find(({ key }) => key === child.task);
        const { spec } = parent.selection;
        if (task) add({ kind: 'task', task, priority: child.priority }, { spec, task: task.key }, parent, place);
        else add({ kind: 'candidate', candidate: child }, { spec, part: child.position }, parent, place);
        continue;
      }
      const { steps, tone } = child;
      const selection = { ...parent.selection, ...child.opens };
      const opens = steps.length > 0 ? tone === 'live' || tone === 'waiting' : undefined;
      const row = add({ kind: 'stage', stage: child }, selection, parent, place, opens);
      if (!row.expanded) continue;
      for (const [at, step] of steps.entries())
        add({ kind: 'step', step }, selection, row, { index: at, of: steps.length });
    }
  };
  for (const [index, { spec, tasks, scout }] of specs.entries()) {
    const isResting = spec.state === 'idle' || spec.state === 'complete';
    const opens = tasks.length > 0 || scout ? model.specs.length <= FEW_SPECS || !isResting : undefined;
    const row = add({ kind: 'spec', spec }, { spec: spec.id }, null, { index, of: specs.length }, opens);
    if (!row.expanded) continue;
    if (scout) addScout(scout, tasks, row);
    else for (const [at, task] of tasks.entries()) addTask(task, row, { index: at, of: tasks.length });
  }
  return rows;
}

interface Place {
  index: number;
  of: number;
}

/** A letter that is typed in the tree is matched against this text. */
export function labelOf(row: Row): string {
  switch (row.kind) {
    case 'spec':
      return row.spec.name;
    case 'task':
      return row.task.title;
    case 'candidate':
      return row.candidate.title;
    case 'stage':
      return row.stage.label;
    case 'attempt':
      return `Attempt ${row.attempt.number}`;
    case 'step':
      return row.step.label;
  }
}

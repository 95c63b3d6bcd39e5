// The task file as the loop sees it.
import type { NewEvent } from '../core/events';
import { keysOf } from '../core/fold/task-list';
import { DEFAULT_SETTINGS, type Settings } from '../core/settings';
import type { Scout, State, TaskKey } from '../core/state';
import { taskAt } from '../core/tasks';
import type { TaskRef, Unit } from '../core/units';
import { parseSpec, readSpec, readTaskFile } from '../spec/parse';
import type { Spec, SpecLocation, SpecUnit } from '../spec/types';
import { unitsOf } from '../spec/units';
import { independenceOf } from '../spec/units/independence';
import { digestOf } from './paths';

export interface TaskList {
  spec: Spec;
  /** In the order of `State.order`, once the event has been applied. */
  units: SpecUnit[];
  event: Extract<NewEvent, { type: 'plan-read' }>;
}

type UnitSettings = Pick<Settings, 'granularity' | 'optional'> & { jobs?: number };

export function readTaskList(
  location: SpecLocation,
  state: State,
  settings: UnitSettings = state.run?.settings ?? DEFAULT_SETTINGS,
): TaskList {
  const spec = state.scout ? readChecklist(location, state.scout) : readSpec(location);
  const units = state.scout ? candidateUnits(spec, state.scout) : specUnits(spec, settings);
  const plain = units.map(unitOf);
  const isKnown = JSON.stringify(plain) === JSON.stringify(state.order.map((key) => taskAt(state, key).unit));
  return {
    spec,
    units,
    event: { type: 'plan-read', digest: digestOf(spec.bytes), units: isKnown ? undefined : plain },
  };
}

function readChecklist(location: SpecLocation, { chosen }: Scout): Spec {
  return parseSpec(location, chosen?.length ? readTaskFile(location) : Buffer.alloc(0));
}

function specUnits(spec: Spec, settings: UnitSettings): SpecUnit[] {
  const units = unitsOf(spec, settings);
  if ((settings.jobs ?? 1) === 1 || settings.granularity === 'section') return units;
  const declared = independenceOf(spec, units);
  return units.map((unit, index) => ({ ...unit, independence: declared[index] }));
}

/** An agent wrote these titles, so no word in them makes a task a checkpoint, optional, or allowed to be red. */
function candidateUnits(spec: Spec, { chosen }: Scout): SpecUnit[] {
  return unitsOf(spec, { granularity: 'task', optional: true })
    .filter(({ name }) => chosen?.includes(Number(name)))
    .map((unit) => ({ ...unit, optional: false, checkpoint: false, expects: null }));
}

/** The key of each of the list's units, or undefined for one that the state does not know. */
export function keysIn({ units, event }: TaskList, state: State): (TaskKey | undefined)[] {
  return event.units ? keysOf(state, units) : state.order;
}

/** The task as the file has it now, if it is still there. */
export function unitIn(taskList: TaskList, state: State, key: TaskKey): SpecUnit | undefined {
  return taskList.units[keysIn(taskList, state).indexOf(key)];
}

export function refOf({ id, title, name }: TaskRef): TaskRef {
  return { id, title, name };
}

function unitOf({ id, title, name, parts, optional, checkpoint, expects, independence }: SpecUnit): Unit {
  return { id, title, name, parts: parts.map(refOf), optional, checkpoint, expects, independence };
}

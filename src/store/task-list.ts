// The task file as the loop sees it.
import type { NewEvent } from '../core/events';
import { applyTaskList } from '../core/fold/task-list';
import type { TaskRef, Unit } from '../core/units';
import type { Scout } from '../core/scout/state';
import { DEFAULT_SETTINGS, type Settings } from '../core/settings';
import type { State } from '../core/state';
import { runningAgent, taskAt } from '../core/tasks';
import { independenceOf } from '../spec/units/independence';
import { parseSpec, readSpec, readTaskFile } from '../spec/parse';
import type { Spec, SpecLocation, SpecUnit } from '../spec/types';
import { unitsOf } from '../spec/units';
import { digestOf } from './paths';

export interface TaskList {
  spec: Spec;
  /** In the order of `State.order`, once the event has been applied. */
  units: SpecUnit[];
  event: Extract<NewEvent, { type: 'plan-read' }>;
}

type Cut = Pick<Settings, 'granularity' | 'optional'> & { jobs?: number };

export function readTaskList(
  location: SpecLocation,
  state: State,
  cut: Cut = state.run?.settings ?? DEFAULT_SETTINGS,
): TaskList {
  const spec = state.scout ? readChecklist(location, state.scout) : readSpec(location);
  const { units, plain, json, digest } = cutUp(spec, cut, state.scout);
  const isKnown = json === JSON.stringify(state.order.map((key) => taskAt(state, key).unit));
  return {
    spec,
    units,
    event: { type: 'plan-read', digest, ...(isKnown ? {} : { units: plain }) },
  };
}

function readChecklist(location: SpecLocation, { chosen }: Scout): Spec {
  return parseSpec(location, chosen?.length ? readTaskFile(location) : Buffer.alloc(0));
}

interface Cutting {
  how: string;
  units: SpecUnit[];
  plain: Unit[];
  json: string;
  digest: string;
}

/** The same bytes give the same entries, and the steps of one task read them many times. */
const cuttings = new WeakMap<Spec['entries'], Cutting>();

function cutUp(spec: Spec, cut: Cut, scout: Scout | null): Cutting {
  const how = JSON.stringify([cut.granularity, cut.optional, cut.jobs, scout?.chosen]);
  const known = cuttings.get(spec.entries);
  if (known?.how === how) return known;
  const units = scout ? candidateUnits(spec, scout) : specUnits(spec, cut);
  const plain = units.map(unitOf);
  const cutting = { how, units, plain, json: JSON.stringify(plain), digest: digestOf(spec.bytes) };
  cuttings.set(spec.entries, cutting);
  return cutting;
}

function specUnits(spec: Spec, cut: Cut): SpecUnit[] {
  const units = unitsOf(spec, cut);
  if ((cut.jobs ?? 1) === 1 || cut.granularity === 'section') return units;
  const declared = independenceOf(spec, units);
  return units.map((unit, index) => ({ ...unit, independence: declared[index] }));
}

/** An agent wrote these titles, so no word in them makes a task a checkpoint, optional, or allowed to be red. */
function candidateUnits(spec: Spec, { chosen }: Scout): SpecUnit[] {
  return unitsOf(spec, { granularity: 'task', optional: true })
    .filter(({ name }) => chosen?.includes(Number(name)))
    .map((unit) => ({ ...unit, optional: false, checkpoint: false, expects: null }));
}

/**
 * The state with the task file's present ticks and tasks laid over it, for showing. While an agent runs its marks
 * count for nothing, so the journal's plan stands.
 */
export function withTaskFile(location: SpecLocation, state: State): State {
  return runningAgent(state) || state.intent ? state : applyTaskList(state, readTaskList(location, state).event);
}

export function refOf({ id, title, name }: TaskRef): TaskRef {
  return { id, title, name };
}

function unitOf({ id, title, name, parts, optional, checkpoint, expects, independence }: SpecUnit): Unit {
  return { id, title, name, parts: parts.map(refOf), optional, checkpoint, expects, independence };
}

// The task file as the loop sees it.
import type { NewEvent } from '../../core/events';
import { applyPlan } from '../../core/fold/plan';
import type { TaskRef, Unit } from '../../core/plan';
import type { Scout } from '../../core/scout/state';
import { DEFAULT_SETTINGS, type Settings } from '../../core/settings';
import type { State } from '../../core/state';
import { runningAgent, taskAt } from '../../core/tasks';
import { independenceOf } from '../../spec/independence';
import { parseSpec, readSpec, readTaskFile } from '../../spec/read';
import type { Spec, SpecLocation, SpecUnit } from '../../spec/types';
import { unitsOf } from '../../spec/units';
import { digestOf } from './store';

export interface Plan {
  spec: Spec;
  /** In the order of `State.order`, once the event has been applied. */
  units: SpecUnit[];
  event: Extract<NewEvent, { type: 'plan-read' }>;
}

type Cut = Pick<Settings, 'granularity' | 'optional'> & { jobs?: number };

export function readPlan(
  location: SpecLocation,
  state: State,
  cut: Cut = state.run?.settings ?? DEFAULT_SETTINGS,
): Plan {
  const { spec, units } = state.scout ? readCandidates(location, state.scout) : readUnits(location, cut);
  const plain = units.map(unitOf);
  const isKnown = JSON.stringify(plain) === JSON.stringify(state.order.map((key) => taskAt(state, key).unit));
  return {
    spec,
    units,
    event: { type: 'plan-read', digest: digestOf(spec.bytes), ...(isKnown ? {} : { units: plain }) },
  };
}

function readUnits(location: SpecLocation, cut: Cut): Pick<Plan, 'spec' | 'units'> {
  const spec = readSpec(location);
  const units = unitsOf(spec, cut);
  if ((cut.jobs ?? 1) === 1 || cut.granularity === 'section') return { spec, units };
  const declared = independenceOf(spec, units);
  return { spec, units: units.map((unit, index) => ({ ...unit, independence: declared[index] })) };
}

/** An agent wrote these titles, so no word in them makes a task a checkpoint, optional, or allowed to be red. */
function readCandidates(location: SpecLocation, { chosen }: Scout): Pick<Plan, 'spec' | 'units'> {
  const spec = parseSpec(location, chosen?.length ? readTaskFile(location) : Buffer.alloc(0));
  const units = unitsOf(spec, { granularity: 'task', optional: true })
    .filter(({ name }) => chosen?.includes(Number(name)))
    .map((unit) => ({ ...unit, optional: false, checkpoint: false, expects: null }));
  return { spec, units };
}

/**
 * The state with the task file's present ticks and tasks laid over it, for showing. While an agent runs its marks
 * count for nothing, so the journal's plan stands.
 */
export function withCurrentPlan(location: SpecLocation, state: State): State {
  return runningAgent(state) || state.intent ? state : applyPlan(state, readPlan(location, state).event);
}

export function refOf({ id, title, name }: TaskRef): TaskRef {
  return { id, title, name };
}

function unitOf(unit: SpecUnit): Unit {
  const { optional, checkpoint, expects, independence } = unit;
  return { ...refOf(unit), parts: unit.parts.map(refOf), optional, checkpoint, expects, independence };
}

// The task file as the loop sees it.
import type { NewEvent } from '../../core/events';
import { applyPlan } from '../../core/fold/plan';
import type { TaskRef, Unit } from '../../core/plan';
import { DEFAULT_SETTINGS, type Settings } from '../../core/settings';
import type { State } from '../../core/state';
import { runningAgent, taskAt } from '../../core/tasks';
import { readSpec } from '../../spec/read';
import type { Spec, SpecLocation, SpecUnit } from '../../spec/types';
import { unitsOf } from '../../spec/units';
import { digestOf } from './store';

export interface Plan {
  spec: Spec;
  /** In the order of `State.order`, once the event has been applied. */
  units: SpecUnit[];
  event: Extract<NewEvent, { type: 'plan-read' }>;
}

type Cut = Pick<Settings, 'granularity' | 'optional'>;

export function readPlan(
  location: SpecLocation,
  state: State,
  cut: Cut = state.run?.settings ?? DEFAULT_SETTINGS,
): Plan {
  const spec = readSpec(location);
  const units = unitsOf(spec, cut);
  const plain = units.map(unitOf);
  const isKnown = JSON.stringify(plain) === JSON.stringify(state.order.map((key) => taskAt(state, key).unit));
  return {
    spec,
    units,
    event: { type: 'plan-read', digest: digestOf(spec.bytes), ...(isKnown ? {} : { units: plain }) },
  };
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
  const { optional, checkpoint, expects } = unit;
  return { ...refOf(unit), parts: unit.parts.map(refOf), optional, checkpoint, expects };
}

import { mainAgent } from '../core/agents';
import type { RunnerState } from '../core/commands/effect';
import type { RoleName, State, Time } from '../core/state';
import { roleNamed } from '../roles';

export interface StatusOptions {
  /** A runner is working on this spec now. */
  isLive: boolean;
  now: Time;
  /** What the person is called. A report is read by others too. */
  person?: 'you' | 'a person';
  /** The spec as the person named it, for the commands among the next steps. By default, as its run was given it. */
  named?: string | undefined;
}

/** What every part of a status is derived from. */
export interface Context extends StatusOptions {
  person: 'you' | 'a person';
  state: State;
  runner: RunnerState;
}

export function contextOf(state: State, { isLive: hasRunner, now, person = 'you', named }: StatusOptions): Context {
  // A runner whose run has ended is only writing its reports.
  const isLive = hasRunner && state.run?.end === null;
  const isBusy = Boolean(mainAgent(state) ?? state.run?.checking);
  const runner = isLive ? (isBusy ? 'busy' : 'idle') : 'none';
  return { state, isLive, now: isLive ? now : state.now, person, named, runner };
}

/** For a spec on which no run is live. */
export const contextAtRest = (state: State): Context => contextOf(state, { isLive: false, now: state.now });

export function whoIs(by: RoleName, { person }: Pick<Context, 'person'>): string {
  return by === 'person' ? person : roleNamed(by).noun;
}

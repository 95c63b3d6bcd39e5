// What a run is doing now, and how many tasks the next one runs side by side.
import type { VNode } from 'preact';
import type { CheckoutView, SpecCard } from '../../src/editor/panel/view-types';
import { act, select } from '../host';
import { StateIcon, TONE_LOOKS } from '../icons';
import { ActivityLog, Elapsed, LatestActivity } from '../live';
import { Line } from './parts';

/** A single agent is shown with its log. Several agents show one line each, and their tasks' cards have the logs. */
export function Workers({ spec, workers }: { spec: string; workers: CheckoutView[] }): VNode | null {
  const [first, second] = workers;
  if (!first) return null;
  if (!second) {
    return (
      <>
        <Line tone={first.tone}>
          {first.label} {first.since && <Elapsed since={first.since} />}
        </Line>
        {first.feed && <ActivityLog feed={first.feed} />}
      </>
    );
  }
  return (
    <ul class="workers" aria-label="Workers">
      {workers.map(({ label, tone, task, since, feed }) => (
        <li key={task ?? 'main'}>
          <button type="button" class="item" title={label} onClick={() => select({ spec, task })}>
            <StateIcon look={TONE_LOOKS[tone]} />
            <span class="text">{label}</span>
            {since && <Elapsed since={since} />}
          </button>
          {feed && (
            <p class="dim text latest">
              <LatestActivity feed={feed} otherwise="No output yet" />
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Jobs({ spec, jobs: { chosen, most } }: { spec: string; jobs: NonNullable<SpecCard['jobs']> }): VNode {
  const counts = new Set([...Array.from({ length: most }, (_, index) => index + 1), chosen]);
  return (
    <label class="mode jobs">
      <span class="dim">Jobs</span>
      <select
        value={chosen}
        onChange={({ currentTarget }) => void act({ type: 'jobs', spec, jobs: Number(currentTarget.value) })}
      >
        {[...counts].map((count) => (
          <option key={count} value={count}>
            {count === 1 ? 'One task at a time' : `${count} tasks side by side`}
          </option>
        ))}
      </select>
    </label>
  );
}

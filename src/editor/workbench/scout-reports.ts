// Opens a Scout loop's report when its run ends.
import type { Actions } from '../commands/actions';
import type { Catalog } from '../specs/catalog';
import type { Disposable } from '../specs/signal';
import type { TrackedSpec } from '../specs/tracked-spec';

export function openScoutReports(catalog: Catalog, actions: Actions): Disposable {
  const lastEnds = new WeakMap<TrackedSpec, string>();
  return catalog.changed.on((spec) => {
    if (!spec) return;
    const { scout, run } = spec.state;
    const end = run?.end?.at ?? '';
    // A run that had ended before the window opened does not open its report.
    if (!lastEnds.has(spec)) lastEnds.set(spec, end);
    // The report is written after the last event, and before the lock is given up.
    if (!scout || end === '' || spec.isLocked || lastEnds.get(spec) === end) return;
    lastEnds.set(spec, end);
    void actions.perform({ type: 'open-report', spec: spec.id });
  });
}

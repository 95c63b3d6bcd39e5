import { inOrderOfNeed } from '../specs/attention';
import type { TrackedSpec } from '../specs/tracked-spec';
import type { Notice, TaskPatch, ToPanel } from './view-types';
import { scoutTreeOf } from './views/scout-tree';
import { specViewOf, taskViewsOf } from './views/tree';

/** Sends a page only the tasks that have changed. At 1,000 tasks, the target of 100 ms from event to screen needs that. */
export class TreeSender {
  private sent = new Map<TrackedSpec, { version: number; tasks: Map<number, string> }>();

  messageFor(specs: readonly TrackedSpec[], notices: Notice[]): ToPanel {
    const tasks: Record<string, TaskPatch> = {};
    const before = this.sent;
    this.sent = new Map();
    for (const spec of specs) {
      const known = before.get(spec);
      if (known?.version === spec.version) {
        this.sent.set(spec, known);
        continue;
      }
      const views = taskViewsOf(spec);
      const texts = new Map(views.map((view) => [view.key, JSON.stringify(view)]));
      const changed = views.filter(({ key }) => known?.tasks.get(key) !== texts.get(key));
      const scout = spec.status.scout ? scoutTreeOf(spec, spec.status.scout) : undefined;
      tasks[spec.id] = { order: views.map(({ key }) => key), changed, scout };
      this.sent.set(spec, { version: spec.version, tasks: texts });
    }
    return { type: 'tree', notices, specs: inOrderOfNeed(specs).map((spec) => specViewOf(spec, specs)), tasks };
  }
}

// What the running agent is doing, from the end of its log.
import path from 'node:path';
import { runningAgent } from '../../core/tasks';
import { tailOf } from './files';
import { coalesce, type Disposable } from './signal';
import type { TrackedSpec } from './tracked-spec';
import { watchFolder } from './watch';

const MAX_LINES = 40;
const MAX_LINE_LENGTH = 300;
const TAIL_BYTES = 16 * 1024;
/** However fast an agent writes, the page is drawn ten times a second. */
const INTERVAL_MS = 100;

export class ActivityFeed implements Disposable {
  private readonly followed = new Map<string, { file: string; owned: Disposable[] }>();

  constructor(private readonly onLines: (spec: string, lines: string[]) => void) {}

  /** Follows the agents that are running for these specs, and no others. */
  follow(specs: readonly TrackedSpec[]): void {
    const wanted = new Map(
      specs.flatMap(({ id, isLive, state, store }): [string, string][] => {
        const log = isLive && runningAgent(state)?.agent.log;
        return log && store ? [[id, path.join(store.logs, log)]] : [];
      }),
    );
    for (const [id, { file, owned }] of this.followed) {
      if (wanted.get(id) === file) continue;
      for (const each of owned) each.dispose();
      this.followed.delete(id);
      this.onLines(id, []);
    }
    for (const [id, file] of wanted) {
      if (this.followed.has(id)) continue;
      const send = (): void => this.onLines(id, lastLinesOf(file));
      const soon = coalesce(INTERVAL_MS, send);
      this.followed.set(id, { file, owned: [soon, watchFolder(path.dirname(file), soon.request)] });
      send();
    }
  }

  dispose(): void {
    this.follow([]);
  }
}

function lastLinesOf(file: string): string[] {
  const lines = tailOf(file, TAIL_BYTES).split(/\r?\n/);
  return lines
    .filter((line) => line.trim())
    .slice(-MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH));
}

// What each running agent is doing, from the end of its log.
import path from 'node:path';
import { stampOf, tailOf } from './files';
import { coalesce, type Disposable } from './signal';
import type { TrackedSpec } from './tracked-spec';
import { watchFolder } from './watch';

const MAX_LINES = 40;
const MAX_LINE_LENGTH = 300;
const TAIL_BYTES = 16 * 1024;
/** However fast an agent writes, the page is drawn ten times a second. */
const INTERVAL_MS = 100;

/** Gives the id under which the page receives one agent's output. */
export const feedOf = ({ id }: TrackedSpec, { log }: { log: string }): string => `${id}\n${log}`;

export class ActivityFeed implements Disposable {
  private readonly followed = new Map<string, Disposable[]>();

  constructor(private readonly onLines: (feed: string, lines: string[]) => void) {}

  /** Follows the agents that are running for these specs, and no others. */
  follow(specs: readonly TrackedSpec[]): void {
    const wanted = new Map<string, string>();
    for (const spec of specs) {
      if (!spec.isLive || !spec.store) continue;
      for (const { log } of spec.status.checkouts)
        if (log !== null) wanted.set(feedOf(spec, { log }), path.join(spec.store.logs, log));
    }
    for (const [feed, owned] of this.followed) {
      if (wanted.has(feed)) continue;
      for (const each of owned) each.dispose();
      this.followed.delete(feed);
      this.onLines(feed, []);
    }
    for (const [feed, file] of wanted) if (!this.followed.has(feed)) this.followed.set(feed, this.open(feed, file));
  }

  dispose(): void {
    this.follow([]);
  }

  private open(feed: string, file: string): Disposable[] {
    let sent = '';
    const send = (): void => {
      // The workers' logs share a folder, so most events are about another log.
      const stamp = stampOf(file);
      if (stamp !== sent) this.onLines(feed, lastLinesOf(file));
      sent = stamp;
    };
    const soon = coalesce(INTERVAL_MS, send);
    const watcher = watchFolder(path.dirname(file), soon.request);
    send();
    return [soon, watcher];
  }
}

function lastLinesOf(file: string): string[] {
  const lines = tailOf(file, TAIL_BYTES).split(/\r?\n/);
  return lines
    .filter((line) => line.trim())
    .slice(-MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH));
}

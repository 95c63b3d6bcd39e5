export type Limit = 'timeout' | 'silence' | 'lingered';

const TICK_MS = 1000;
/** A longer gap between two looks at the clock means that the machine slept or this process was suspended. */
const MAX_GAP_MS = 2 * TICK_MS;

export interface LimitOptions {
  timeoutMs: number;
  silenceMs?: number;
  onReached: (limit: Limit) => void;
  onTick?: () => void;
  now?: () => number;
}

/** The time limits of one process, on a clock that stands still while the machine sleeps. */
export class Limits {
  private readonly now: () => number;
  private awakeMs = 0;
  private lookedAt: number;
  private heardAt = 0;
  private lingersAt = Infinity;
  private silenceHeld = false;
  private stopped = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: LimitOptions) {
    this.now = options.now ?? (() => performance.now());
    this.lookedAt = this.now();
    this.schedule();
  }

  heard(): void {
    this.heardAt = this.elapsedMs();
  }

  holdSilence(held: boolean): void {
    if (held === this.silenceHeld) return;
    this.silenceHeld = held;
    this.heard();
    this.schedule();
  }

  endAfter(ms: number): void {
    this.lingersAt = Math.min(this.lingersAt, this.elapsedMs() + ms);
    this.schedule();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  elapsedMs(): number {
    const now = this.now();
    this.awakeMs += Math.min(now - this.lookedAt, MAX_GAP_MS);
    this.lookedAt = now;
    return this.awakeMs;
  }

  private next(): { limit: Limit; at: number } {
    const { timeoutMs, silenceMs = Infinity } = this.options;
    // A process that has given its result is only lingering, whichever limit it then meets.
    if (this.lingersAt < Infinity) return { limit: 'lingered', at: Math.min(this.lingersAt, timeoutMs) };
    const silentAt = this.silenceHeld ? Infinity : this.heardAt + silenceMs;
    return silentAt < timeoutMs ? { limit: 'silence', at: silentAt } : { limit: 'timeout', at: timeoutMs };
  }

  private schedule(): void {
    clearTimeout(this.timer);
    if (this.stopped) return;
    const leftMs = Math.ceil(this.next().at - this.elapsedMs());
    this.timer = setTimeout(() => this.tick(), Math.max(1, Math.min(leftMs, TICK_MS)));
  }

  private tick(): void {
    this.options.onTick?.();
    const { limit, at } = this.next();
    if (this.elapsedMs() >= at) this.options.onReached(limit);
    else this.schedule();
  }
}

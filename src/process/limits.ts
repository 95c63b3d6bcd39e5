export type Limit = 'timeout' | 'silence' | 'lingered';

const TICK_MS = 1000;
/** A longer gap between two readings of the clock means that the machine slept or this process was suspended. */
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
  private clockReadAt: number;
  private lastOutputAt = 0;
  private lingersAt = Infinity;
  private silenceHeld = false;
  private stopped = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly options: LimitOptions) {
    this.now = options.now ?? (() => performance.now());
    this.clockReadAt = this.now();
    this.schedule();
  }

  noteOutput(): void {
    this.lastOutputAt = this.elapsedMs();
  }

  holdSilence(held: boolean): void {
    if (held === this.silenceHeld) return;
    this.silenceHeld = held;
    this.noteOutput();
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
    this.awakeMs += Math.min(now - this.clockReadAt, MAX_GAP_MS);
    this.clockReadAt = now;
    return this.awakeMs;
  }

  private next(): { limit: Limit; at: number } {
    const { timeoutMs, silenceMs = Infinity } = this.options;
    // Once a process has given its result, any limit that it reaches is reported as `lingered`.
    if (this.lingersAt < Infinity) return { limit: 'lingered', at: Math.min(this.lingersAt, timeoutMs) };
    const silentAt = this.silenceHeld ? Infinity : this.lastOutputAt + silenceMs;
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

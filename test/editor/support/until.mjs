import { setTimeout as sleep } from 'node:timers/promises';

/** How long a test waits for what it expects, which only a failure or a very busy machine uses up. */
export const PATIENCE_MS = Number(process.env.EDITOR_TIMEOUT_MS ?? 60_000);

/** Waits until `check` gives something truthy, and gives that. A throw counts as "not yet". */
export async function until(check, { timeoutMs = PATIENCE_MS, what = String(check) } = {}) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    let cause;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs} ms for ${what}`, { cause });
    await sleep(50);
  }
}

import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until `check` gives something truthy, and gives that. A throw counts as "not yet". */
export async function until(check, { timeoutMs = 60_000, what = String(check) } = {}) {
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

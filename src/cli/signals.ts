const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** While `work` runs, Ctrl+C, a closed terminal and `kill` abort its signal in place of ending the process. */
export async function withStopSignal<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const name of SIGNALS) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
  }
}

export interface Disposable {
  dispose(): void;
}

/** This replaces `vscode.EventEmitter` in the code that is tested without an editor. */
export class Signal<Value = void> {
  private readonly listeners = new Set<(value: Value) => void>();

  on(listener: (value: Value) => void): Disposable {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  }

  fire(value: Value): void {
    for (const listener of [...this.listeners]) listener(value);
  }
}

/** Runs `work` once, `delayMs` after the first of a burst of calls. Later calls do not postpone it. */
export function coalesce(delayMs: number, work: () => void): Disposable & { request: () => void } {
  let timer: NodeJS.Timeout | undefined;
  let isDisposed = false;
  return {
    request(): void {
      if (isDisposed) return;
      timer ??= setTimeout(() => {
        timer = undefined;
        work();
      }, delayMs);
    },
    dispose(): void {
      isDisposed = true;
      clearTimeout(timer);
    },
  };
}

// One editor for all the tests of a file, with the packaged extension installed.
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { startServer } from './server.mjs';
import { packageExtension } from './vsix.mjs';
import { EditorWindow } from './window.mjs';

export type Server = Awaited<ReturnType<typeof startServer>>;

/** How long a test waits for what it expects, which only a failure or a very busy machine uses up. */
export const SOON = { timeout: 60_000, interval: 50 };

export function useEditor(options: { trusted?: boolean } = {}) {
  const windows: EditorWindow[] = [];
  const editor = {
    server: undefined as unknown as Server,
    async open(target?: string): Promise<EditorWindow> {
      const window = await EditorWindow.open(editor.server, target);
      windows.push(window);
      return window;
    },
  };
  beforeAll(async () => {
    editor.server = await startServer({ vsix: packageExtension().vsix, ...options });
  });
  afterEach(async ({ task }) => {
    const window = windows.findLast(({ page }) => !page.isClosed());
    if (task.result?.state === 'fail' && window) {
      const file = path.resolve('.vscode-test', 'failures', `${task.name.replace(/\W+/g, '-').slice(0, 60)}.png`);
      await window.page.screenshot({ path: file });
      console.error(`The editor as it was: ${file}`);
    }
    expect(windows.flatMap(({ errors }) => errors.splice(0))).toEqual([]);
  });
  afterAll(() => editor.server?.close());
  return editor;
}

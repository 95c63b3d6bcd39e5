import { defineConfig } from 'vitest/config';

const suite = (name, include, options) => ({
  test: { name, include, testTimeout: 60_000, hookTimeout: 60_000, ...options },
});
const ONE_AT_A_TIME = { fileParallelism: false, testTimeout: 300_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    projects: [
      suite('main', ['test/**/*.test.{ts,tsx}'], {
        exclude: ['**/*.{editor,agent}.test.ts', '**/node_modules/**'],
        maxWorkers: 2,
      }),
      suite('editor', ['test/**/*.editor.test.ts'], ONE_AT_A_TIME),
      suite('agents', ['test/**/*.agent.test.ts'], ONE_AT_A_TIME),
    ],
  },
});

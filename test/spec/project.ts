import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { problemOf } from '../../src/core/errors';
import { locateSpec } from '../../src/spec/find';
import { readSpec } from '../../src/spec/parse';
import type { Spec, Task } from '../../src/spec/types';
import { nextStepText, wordNextSteps } from '../../src/status/next-steps';

export const KIRO = '.kiro/specs/shop/tasks.md';

type Files = Record<string, string | Buffer>;

export const lines = (...parts: string[]): string => `${parts.join('\n')}\n`;

export const namesOf = (tasks: Pick<Task, 'name'>[]): string => tasks.map(({ name }) => name).join(' ');

/** A temporary folder with these files, removed after the test. */
export function folderWith(files: Files): string {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-spec-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content);
  }
  return root;
}

export function specWith(tasks: string | Buffer, taskFile = KIRO, others: Files = {}): Spec {
  return readSpec(locateSpec(folderWith({ ...others, [taskFile]: tasks }), taskFile));
}

export const fileOf = ({ location }: Spec): string => path.join(location.root, location.path);

export const pick = (spec: Spec, ...names: string[]): Task[] => spec.tasks.filter(({ name }) => names.includes(name));

/** The code, the cause and the next step that a person would get. */
export function refusalOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    const { code, problem, nextSteps } = problemOf(error);
    return `${code}: ${problem} ${nextStepText(wordNextSteps(nextSteps))}`;
  }
  return 'no refusal';
}

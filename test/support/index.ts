// What an end-to-end test imports. These tests run dist/cli.js, so build first; `npm test` does.
import { onTestFinished } from 'vitest';
import { Project } from './project.mjs';
import { Repository } from './repository.mjs';

export { until } from './processes.mjs';
export { CHECK, CLI, DONE, plainTasks, SPEC, TASKS } from './project.mjs';
export * from './steps.mjs';
export * from './wrappers.mjs';

export const projectWith = (options?) => forThisTest(new Project(options));
export const repositoryWith = (options?) => forThisTest(new Repository(options));

function forThisTest<Made extends Repository>(made: Made) {
  onTestFinished(() => made.dispose());
  return made;
}

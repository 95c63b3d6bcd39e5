import { changeOf, worksOf } from '../../core/tasks';
import type { Concern } from './concern';

export const flagAccepted: Concern = {
  kind: 'flag-accepted',
  label: 'flag accepted',
  // A task that was reopened keeps its files, and so keeps what was accepted in them.
  find: (task) =>
    worksOf(task)
      .filter(({ tick, undone }) => tick && !undone)
      .flatMap((work) => changeOf(work)?.flags ?? [])
      .map(({ message }) => `It was approved with a flag: ${message}`),
};

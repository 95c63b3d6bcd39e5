import type { RoleName, State } from '../core/state';
import { taskAt } from '../core/tasks';
import { likenessOf } from './progress';

/** Finds who recorded a line of progress.md, and during which task. A person or another tool may have written it, too. */
export function teachersOf(state: State): (text: string) => { task: string; by: RoleName } | undefined {
  const kept = state.lessons.filter(({ status }) => status !== 'withdrawn');
  const teachers = new Map(
    kept.map(({ text, task, by }) => [likenessOf(text), { task: taskAt(state, task).unit.name, by }]),
  );
  return (text) => teachers.get(likenessOf(text));
}

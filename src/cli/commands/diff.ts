import { readCurrentState } from '../../store/current-state';
import { locateStore } from '../../store/paths';
import { targetSpec } from '../../store/target-spec';
import { printDiff } from '../output/diff';
import { printError } from '../output/print';
import { treesOfChange } from '../task-trees';

export async function diff(argument: string | undefined, { task }: { task?: string }): Promise<void> {
  const store = locateStore(process.cwd());
  const location = targetSpec(store, process.cwd(), argument);
  const trees = await treesOfChange(store, location, readCurrentState(store, location).state, task);
  if (trees && trees[0] !== trees[1]) await printDiff(store.root, trees);
  else printError('That task has changed no file.');
}

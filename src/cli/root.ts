import { isUserError } from '../core/errors';
import { locateStore, type Store } from '../store/paths';

export function storeIfAny(): Store | null {
  try {
    return locateStore(process.cwd());
  } catch (error) {
    if (isUserError(error) && error.code === 'no-git') return null;
    throw error;
  }
}

/** The repository's root, or the working folder where there is no git. */
export const projectRoot = (): string => storeIfAny()?.root ?? process.cwd();

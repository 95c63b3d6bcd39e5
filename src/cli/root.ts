import { isUserError } from '../core/errors';
import { locateStore } from '../store/paths';

/** The repository's root, or the working folder where there is no git. */
export function projectRoot(): string {
  try {
    return locateStore(process.cwd()).root;
  } catch (error) {
    if (isUserError(error) && error.code === 'no-git') return process.cwd();
    throw error;
  }
}

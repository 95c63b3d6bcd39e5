import { fieldsOf, git, zeroEnded } from './git';

/** The files that git's rules ignore now. A file that git tracks counts only with `evenTracked`. */
export async function ignoredAmong(
  root: string,
  files: readonly string[],
  { evenTracked = false } = {},
): Promise<Set<string>> {
  if (files.length === 0) return new Set();
  const output = await git(root, ['check-ignore', '-z', '--stdin', ...(evenTracked ? ['--no-index'] : [])], {
    // This command refuses literal paths, and would read a leading colon as the start of a pattern.
    input: zeroEnded(files.map((file) => `./${file}`)),
    env: { GIT_LITERAL_PATHSPECS: '0' },
    allow: [1],
  });
  return new Set(fieldsOf(output).map((file) => file.slice('./'.length)));
}

/** The files that are in the person's index. It is for a few files, as they go on the command line. */
export async function trackedAmong(root: string, files: readonly string[]): Promise<Set<string>> {
  return new Set(files.length === 0 ? [] : fieldsOf(await git(root, ['ls-files', '-z', '--', ...files])));
}

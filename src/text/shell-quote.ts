/** One word for a POSIX shell. Nothing between single quotes means anything to it. */
export function singleQuoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The same, with no quotes where none are needed. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./:@=,+-]+$/u.test(word) ? word : singleQuoted(word);
}

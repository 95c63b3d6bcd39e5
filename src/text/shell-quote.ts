/** One word for a POSIX shell. Nothing between single quotes means anything to it. */
export function singleQuoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

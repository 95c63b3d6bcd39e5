// Chooses the lessons for a prompt that has no room for all of them.

/** In a prompt, each line also needs a bullet, a space and a line ending. */
const LINE_OVERHEAD_BYTES = 3;
const STEM_LENGTH = 6;
const FILE_WEIGHT = 2;

/** All lines in order if they fit. Otherwise the most relevant first, and among equals the latest. */
export function mostRelevant(
  lines: string[],
  task: { text: string; files: readonly string[] },
  maxBytes: number,
): { kept: string[]; leftOut: number } {
  const sizeOf = (line: string): number => Buffer.byteLength(line) + LINE_OVERHEAD_BYTES;
  if (lines.reduce((sum, line) => sum + sizeOf(line), 0) <= maxBytes) return { kept: [...lines], leftOut: 0 };
  const kept: string[] = [];
  let room = maxBytes;
  for (const line of ranked(lines, task.text, task.files)) {
    if (sizeOf(line) > room) continue;
    room -= sizeOf(line);
    kept.push(line);
  }
  return { kept, leftOut: lines.length - kept.length };
}

/** A shared term weighs more if fewer lines have it, so no list of filler words is needed for any language. */
function ranked(lines: readonly string[], text: string, files: readonly string[]): string[] {
  const weights = new Map<string, number>();
  for (const term of termsOf(text)) weights.set(term, 1);
  for (const term of termsOf(files.join(' '))) weights.set(term, FILE_WEIGHT);
  const frequency = new Map<string, number>();
  const candidates = lines.map((line, index) => {
    const shared = [...termsOf(line)].filter((term) => weights.has(term));
    for (const term of shared) frequency.set(term, (frequency.get(term) ?? 0) + 1);
    return { line, index, shared };
  });
  const worth = (term: string): number =>
    (weights.get(term) ?? 0) * Math.log((lines.length + 1) / (frequency.get(term) ?? 1)) ** 2;
  return candidates
    .map(({ line, index, shared }) => ({ line, index, score: shared.reduce((sum, term) => sum + worth(term), 0) }))
    .sort((a, b) => b.score - a.score || b.index - a.index)
    .map(({ line }) => line);
}

const UNSPACED = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]+/gu;

function termsOf(source: string): Set<string> {
  const terms = new Set<string>();
  const text = source.normalize('NFKC').replace(UNSPACED, (run) => {
    // These scripts do not set words apart, or glue endings to them, so pairs of characters stand in for words.
    for (let index = 0; index < Math.max(1, run.length - 1); index++) terms.add(run.slice(index, index + 2));
    return ' ';
  });
  for (const token of text.match(/[\p{L}\p{M}\p{N}_./\\-]+/gu) ?? []) {
    const name = token.toLowerCase().split(/[/\\]/).at(-1) ?? '';
    const fileName = /^.+\.[\p{L}\p{N}]+/u.exec(name)?.[0];
    if (fileName) terms.add(fileName);
    const words = token.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
    for (const word of words.match(/[\p{L}\p{M}\p{N}]{2,}/gu) ?? []) {
      // The start of a word stands in for its stem. The whole word is kept too, so an exact match counts for more.
      terms.add(word);
      terms.add(`${word.replace(/(?<=.{3})(?:ing|ed|es|e|s|[аеиоуыья]{1,2})$/, '').slice(0, STEM_LENGTH)}*`);
    }
  }
  return terms;
}

import { parseDiff, type ParsedLine } from '../../text/diff';
import type { Diff } from '../model';
import { markup, type Markup } from './markup';

/** A unified diff in colour. Neighbouring lines of one kind share an element, which keeps a large page light. */
export function diffView({ text, isCut }: Diff, taskName: string, maxLength: number): Markup {
  const isLong = text.length > maxLength;
  const shown = isLong ? text.slice(0, Math.max(text.lastIndexOf('\n', maxLength), maxLength / 2)) : text;
  const runs: { kind: ParsedLine['kind']; lines: string[] }[] = [];
  for (const { kind: parsedKind, text: line } of parseDiff(shown)) {
    const kind = parsedKind === 'note' ? 'same' : parsedKind;
    if (kind === 'meta' && /^(?:index|---|\+\+\+) /.test(line) && runs.length > 0) continue;
    const content = kind === 'file' ? line.replace(/^diff --git a\/(.{1,500}) b\/\1$/, '$1') : line;
    const last = runs.at(-1);
    if (last?.kind === kind) last.lines.push(content);
    else runs.push({ kind, lines: [content] });
  }
  const name = taskName.startsWith('#') ? `'${taskName}'` : taskName;
  return markup`<pre class="diff">${runs.map(({ kind, lines }) => markup`<span class="${kind}">${lines.join('\n')}</span>`)}</pre>
    ${(isCut || isLong) && markup`<p class="note">The diff is cut here. <code>ralph-loop diff --task ${name}</code> prints all of it.</p>`}`;
}

/** A prompt stays about this small, unless the task and its feedback alone are larger. */
export const PROMPT_BYTES = 48_000;

type Part = string | false | null | undefined | Part[];

export function bytesOf(text: string): number {
  return Buffer.byteLength(text);
}

/** Joins the parts that are there, with a blank line between them. */
export function paragraphs(...parts: Part[]): string {
  return parts
    .map((part) => (Array.isArray(part) ? paragraphs(...part) : part))
    .filter(Boolean)
    .join('\n\n');
}

/** Nothing at all where it has no content. */
export function section(title: string, ...parts: Part[]): string {
  const content = paragraphs(...parts);
  return content && `# ${title}\n\n${content}`;
}

export function bullets(lines: readonly string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

export function someOf(names: readonly string[], max: number): string[] {
  return names.length > max ? [...names.slice(0, max), `and ${names.length - max} more`] : [...names];
}

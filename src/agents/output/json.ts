// Agents add and change fields between versions, so a value of the wrong shape reads as an empty one.
export type Json = Readonly<Record<string, unknown>>;

const isRecord = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const record = (value: unknown): Json => (isRecord(value) ? value : {});
export const records = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isRecord) : []);
export const text = (value: unknown): string => (typeof value === 'string' ? value : '');
export const amount = (value: unknown): number | null =>
  typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;

/** Returns null if none of the values is a number. */
export function total(values: unknown[]): number | null {
  const known = values.map(amount).filter((value) => value !== null);
  return known.length === 0 ? null : known.reduce((sum, value) => sum + value);
}

export function parseRecord(source: string): Json | null {
  const trimmed = source.trim();
  // A failed parse is slow, and an agent may print millions of plain lines.
  if (!trimmed.startsWith('{') || !trimmed.endsWith('}')) return null;
  try {
    return record(JSON.parse(trimmed));
  } catch {
    return null;
  }
}

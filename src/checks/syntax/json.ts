import { parse } from 'jsonc-parser';

export type JsonObject = Record<string, unknown>;

/** Parses an object in JSON with comments. For broken text it returns the readable part, and never throws. */
export function parseObject(text: string | null): JsonObject {
  try {
    return objectOf(parse((text ?? '').replace(/^\ufeff/, '')));
  } catch {
    // Nesting that is deep enough overflows the parser's stack.
    return {};
  }
}

export function objectOf(value: unknown): JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};
}

export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((entry) => typeof entry === 'string');
}

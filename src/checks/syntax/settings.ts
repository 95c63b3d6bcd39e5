// Reads the settings of Python's and Rust's tools from TOML and INI files.
import { parse as parseIni } from 'ini';
import { parse as parseToml } from 'smol-toml';
import { type JsonObject, objectOf, stringsOf } from './json';

export const PYTEST_FILES = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'pyproject.toml', 'tox.ini', 'setup.cfg'];
export const PYTEST_SECTIONS = ['tool.pytest.ini_options', 'tool.pytest', 'tool:pytest', 'pytest'];

/** The file's name chooses the syntax. Broken TOML has no settings, since its own tool refuses it too. */
export function parseSettings(file: string, text: string | null): JsonObject {
  try {
    return file.endsWith('.toml')
      ? parseToml(text ?? '', { integersAsBigInt: 'asNeeded' })
      : parseIni(fromPythonIni(text ?? ''));
  } catch {
    return {};
  }
}

/** Python's INI also allows `key: value`, values that continue on indented lines, and a comment after a header. */
function fromPythonIni(text: string): string {
  return text
    .replace(/(?:^|[ \t])[#;].*|\r/gm, '')
    .replace(/^[\w.-]+[ \t]*[=:].*(?:\n+[ \t].*)*/gm, (setting) => setting.replace(/[=:]/, '=').replace(/\s+/g, ' '));
}

/** Returns the first of these sections that exists, or null. A name such as `tool.mypy` is a path of keys. */
export function sectionOf(settings: JsonObject, names: readonly string[]): JsonObject | null {
  const sections = names.map((name) => name.split('.').reduce<unknown>((table, key) => objectOf(table)[key], settings));
  const section = sections.find((each) => each !== undefined);
  return section === undefined ? null : objectOf(section);
}

/** Splits a setting into words, whether it is an array or a string. */
export function wordsOf(setting: unknown): string[] {
  return stringsOf(setting).flatMap((text) => text.match(/[^\s"',[\]]+/g) ?? []);
}

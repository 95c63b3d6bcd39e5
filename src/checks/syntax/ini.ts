// Reads settings from TOML and INI files alike, and gives less where the text is broken.

/** The text under a heading such as `[tool.mypy]`, or null where there is none. */
export function sectionOf(text: string | null, heading: RegExp): string | null {
  const parts = (text ?? '').split(/^\[([\w.:-]+)\][ \t]*(?:#.*)?\r?$/m);
  const index = parts.findIndex((part, position) => position % 2 === 1 && heading.test(part));
  return index === -1 ? null : (parts[index + 1] ?? '');
}

/** The words of a setting, whether it is an array, a string or indented lines. */
export function settingOf(section: string | null, key: string): string[] {
  const text = (section ?? '').replace(/(?:^|\s)[#;].*/g, '');
  const value = new RegExp(
    String.raw`^[ \t]*${key}[ \t]*[=:][ \t]*(\[[^\]]*\]|.*(?:\r?\n[ \t]+(?![\w-]+ =)\S.*)*)`,
    'm',
  );
  return value.exec(text)?.[1]?.match(/[^\s"',[\]]+/g) ?? [];
}

export const PYTEST_FILES = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'pyproject.toml', 'tox.ini', 'setup.cfg'];
export const PYTEST_SECTION = /^(?:tool[.:])?pytest(?:\.ini_options)?$/;

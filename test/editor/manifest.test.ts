// package.json against the code that it names.
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import manifest from '../../package.json';
import { COMMANDS } from '../../src/editor/commands/palette';

vi.mock('vscode', () => ({}));

const { commands, menus, keybindings, configuration, walkthroughs } = manifest.contributes;
const declared = commands.map(({ command }) => command);

test('the manifest and the code have the same commands', () => {
  expect(
    Object.keys(COMMANDS)
      .map((name) => `ralphLoop.${name}`)
      .sort(),
  ).toEqual(declared.toSorted());
});

test('menus, keys and the walkthrough name only commands that exist', () => {
  const used = JSON.stringify([menus, keybindings, walkthroughs]).matchAll(/[cC]ommand(?::|":")(ralphLoop\.\w+)/g);

  expect(declared).toEqual(expect.arrayContaining([...used].map(([, command]) => command)));
});

test("every command is in the palette, but for a comment's own buttons", () => {
  const hidden = menus.commandPalette.filter(({ when }) => when === 'false').map(({ command }) => command);

  expect(hidden.filter((command) => !command.endsWith('Comment'))).toEqual([]);
});

test('the manual names every setting and every key, and each setting has a description', () => {
  const manual = fs.readFileSync(new URL('../../docs/editor.md', import.meta.url), 'utf8');

  for (const [name, setting] of Object.entries<Record<string, unknown>>(configuration.properties)) {
    expect(setting.description ?? setting.markdownDescription, name).toMatch(/\w\.$|`\.$/);
    expect(manual).toContain(`\`${name}\``);
  }
  for (const { key } of keybindings) expect(manual.toLowerCase()).toContain(`\`${key}\``);
});

import fs from 'node:fs';
import path from 'node:path';

/** The lines of a file that are whole, parsed. */
export function readJsonLines(file) {
  return fs
    .readFileSync(file, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** Each start of the scripted agent, in order. `results` are those of its tool calls and shell commands. */
export function readLaunches(stage) {
  const folder = path.join(stage, 'launches');
  return fs
    .readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const [launch, ...results] = readJsonLines(path.join(folder, name));
      return launch ? { ...launch, results } : [];
    });
}

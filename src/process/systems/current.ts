import { realCommands } from './commands';
import { linux } from './linux';
import { macos } from './macos';
import type { System } from './system';
import { windows } from './windows';

export const system: System =
  process.platform === 'win32'
    ? windows(realCommands, process.env)
    : process.platform === 'linux'
      ? linux()
      : macos(realCommands);

// Takes the real agent CLIs through the built runner, on a scripted model. Arguments go to Vitest: `-- -t codex`.
import { installClis } from '../test/agents/support/clis.mjs';
import { installDependencies, runOrExit } from './dependencies.mjs';

if (process.platform === 'win32') {
  console.error('These tests give each agent a Unix environment. Run them on Linux, macOS or WSL.');
  process.exit(1);
}
installDependencies();
installClis();
runOrExit(process.execPath, ['scripts/build.mjs']);
runOrExit(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', '--project', 'agents', ...process.argv.slice(2)]);

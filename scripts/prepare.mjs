// npm runs this after `npm install`, before `npm pack`, and when it installs the project from a git URL.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './dependencies.mjs';

await import('./build.mjs');
removeLinkToTemporaryClone();

/**
 * For `npm install --global <git URL>`, npm prepares a temporary clone with a second `npm install`, which inherits
 * `--global` and so links the clone in the package's place. The first npm would then unpack through that link, delete
 * the clone and report success, leaving a command that points at nothing. This gives it back its empty folder.
 */
function removeLinkToTemporaryClone() {
  const {
    _PACOTE_NO_PREPARE_: isPreparingClone,
    npm_config_global_prefix: prefix,
    npm_package_name: name,
  } = process.env;
  if (!isPreparingClone || !prefix) return;
  const place = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  const isLink = fs.existsSync(place) && fs.lstatSync(place).isSymbolicLink();
  if (!isLink || fs.realpathSync(place) !== fs.realpathSync(ROOT)) return;
  fs.unlinkSync(place);
  fs.mkdirSync(place);
}

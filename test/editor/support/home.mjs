import fs from 'node:fs';
import path from 'node:path';
import { onPath } from '../../../scripts/editor-setup.mjs';

const TOOLS = 'bash sh env git ps cat sed grep ls mkdir rm dirname basename readlink uname id tr cut sleep'.split(' ');

/** An environment with a home of its own, and a PATH on which there is no coding agent. */
export function bareEnvironment(home) {
  const bin = path.join(home, 'bin');
  fs.mkdirSync(bin, { recursive: true });
  fs.symlinkSync(process.execPath, path.join(bin, 'node'));
  for (const tool of TOOLS.filter(onPath)) fs.symlinkSync(onPath(tool), path.join(bin, tool));
  // The editor reads its environment from a login shell, whose system profile sets another PATH.
  fs.writeFileSync(path.join(home, '.profile'), `export PATH='${bin}'\n`);
  fs.writeFileSync(path.join(home, '.bashrc'), "PS1='$ '\n");
  fs.writeFileSync(path.join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  return { HOME: home, PATH: bin, SHELL: path.join(bin, 'bash'), LANG: 'C.UTF-8' };
}

// Where one run takes place: a fresh repository and home, and a PATH on which the only agent is the fake.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesWith } from '../support/processes.mjs';
import { Repository } from '../support/repository.mjs';
import { agentScript, WORK_FILE } from './agent.mjs';

export const SMALL = 20;
export const LARGE = 20_000;

const PROGRAMS = 'sh git cat sleep yes head ps sync'.split(' ');
const PATIENCE_MS = 600_000;
/** Git reads a file again for as long as it is no older than the index, to the second. */
const AGE_MS = 1100;

const live = new Set();

/** Gives `use` a sandbox with `files` and `size` source files, all committed, and removes it afterwards. */
export async function inSandbox({ files, size = SMALL, agent }, use) {
  const sandbox = new Sandbox({ files, commit: false });
  live.add(sandbox);
  try {
    sandbox.restrictPath();
    sandbox.setAgent(agent);
    await sandbox.fill(size);
    return await use(sandbox);
  } finally {
    sandbox.dispose();
  }
}

export function disposeSandboxes() {
  for (const sandbox of live) sandbox.dispose();
}

class Sandbox extends Repository {
  restrictPath() {
    for (const name of PROGRAMS) {
      const folders = process.env.PATH.split(path.delimiter);
      const program = folders.map((folder) => path.resolve(folder, name)).find((file) => fs.existsSync(file));
      if (program) fs.symlinkSync(program, path.join(this.bin, name));
    }
    this.env.PATH = this.bin;
  }

  setAgent(options) {
    fs.writeFileSync(path.join(this.bin, 'claude'), agentScript(options), { mode: 0o755 });
  }

  /** The objects are packed, as in a clone. So many loose ones would start git's own clean-up in the middle of a run. */
  async fill(size) {
    const data = (text) => `data ${text.length}\n${text}\n`;
    const files = Array.from({ length: size }, (_, index) => {
      const file = `src/area-${Math.floor(index / 100)}/module-${index}.js`;
      return `M 100644 inline ${file}\n${data(`export const value = ${index};\n`)}`;
    });
    const input = `commit refs/heads/main\ncommitter Test <test@example.invalid> 0 +0000\n${data('Sources')}${files.join('')}`;
    execFileSync('git', ['fast-import', '--quiet'], { cwd: this.root, env: this.env, input });
    this.git('reset', '-q', '--hard');
    if (size > SMALL) await sleep(AGE_MS);
    this.commit();
    this.flush();
  }

  /** Keeps the writing of earlier files out of the next run's time. */
  flush() {
    this.execute('sync', process.platform === 'linux' ? ['-f', '.'] : []);
  }

  /** Milliseconds from start to exit. Any exit but 0 is an error. */
  async time([program, ...args]) {
    const log = path.join(this.base, 'output.log');
    const output = fs.openSync(log, 'w');
    const options = { cwd: this.root, env: this.env, timeout: PATIENCE_MS, killSignal: 'SIGKILL' };
    const started = performance.now();
    const child = spawn(program, args, { ...options, stdio: ['ignore', output, output] });
    const [code, signal] = await once(child, 'exit').finally(() => fs.closeSync(output));
    const ms = performance.now() - started;
    if (code !== 0) throw new Error(`${[program, ...args].join(' ')} ended with ${signal ?? code}:\n${this.output()}`);
    return ms;
  }

  /** The end of what the latest command printed. */
  output() {
    return fs.readFileSync(path.join(this.base, 'output.log')).subarray(-2000).toString();
  }

  /** How many of the agent's runs have their work in the main tree. */
  workDone() {
    const files = fs.readdirSync(this.root).filter((name) => WORK_FILE.test(name));
    return files.reduce((count, file) => count + this.read(file).split('\n').length - 1, 0);
  }

  dispose() {
    // Only what was started here has this home.
    for (const { pid } of processesWith(`HOME=${this.env.HOME}`)) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    }
    super.dispose();
    live.delete(this);
  }
}

// A small repository with a Kiro spec, a real check and a scripted agent.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const AGENT = fileURLToPath(new URL('agent.mjs', import.meta.url));

/** The check is red while there is a file named `broken`. */
const CHECK = 'if [ -e broken ]; then echo "FAIL: $(cat broken)"; exit 1; fi; echo "12 tests passed"\n';

export const tasksOf = (...titles) =>
  `# Tasks\n\n${titles.map((title, index) => `- [ ] ${index + 1}. ${title}\n`).join('')}`;

export const specFile = (name, file = 'tasks.md') => `.kiro/specs/${name}/${file}`;

export class Project {
  /** `config` is laid over one that starts a manual run with no question. Null leaves the file out. */
  constructor({ home, env }, name, { files = {}, config = {}, script = {}, git = true } = {}) {
    this.env = env;
    this.root = path.join(home, name);
    this.control = path.join(home, `${name}.agent`);
    for (const folder of [this.root, this.control]) fs.mkdirSync(folder, { recursive: true });
    this.script(script);
    if (config) this.configure(config);
    this.write({ 'check.sh': CHECK, ...files });
    if (!git) return;
    for (const args of ['init -q -b main', 'add -A', 'commit -q -m Start']) {
      execFileSync('git', args.split(' '), { cwd: this.root, env });
    }
  }

  configure(config) {
    const agents = { scripted: { command: [process.execPath, AGENT, this.control] } };
    const usual = { agent: 'scripted', mode: 'manual', checks: ['sh check.sh'], checkRetries: 0, agents };
    this.write({ '.ralph-loop.json': JSON.stringify({ ...usual, ...config }, null, 2) });
  }

  /** Steps by turn, such as "builder 1.2" for the second attempt at task 1. Other turns do the usual. */
  script(steps) {
    fs.writeFileSync(path.join(this.control, 'script.json'), JSON.stringify(steps));
  }

  /** Lets an agent continue that is waiting at the `hold` step of this name. */
  release(name) {
    fs.writeFileSync(path.join(this.control, name), '');
  }

  get turns() {
    const file = path.join(this.control, 'turns');
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n') : [];
  }

  promptOf(turn) {
    return fs.readFileSync(path.join(this.control, turn), 'utf8');
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const file = path.join(this.root, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (content === null) fs.rmSync(file, { recursive: true });
      else fs.writeFileSync(file, content);
    }
  }

  read(name) {
    return fs.readFileSync(path.join(this.root, name), 'utf8');
  }

  has(name) {
    return fs.existsSync(path.join(this.root, name));
  }

  /** The journal of the spec that was run last. */
  get journal() {
    const specs = path.join(this.root, '.git/ralph-loop/main/specs');
    const journals = fs.readdirSync(specs).map((name) => path.join(specs, name, 'journal.jsonl'));
    const writtenAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return journals.sort((a, b) => writtenAt(b) - writtenAt(a))[0];
  }

  events(type) {
    const lines = fs.readFileSync(this.journal, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line)).filter((event) => event.type === type);
  }
}

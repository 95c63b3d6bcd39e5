import { execFileSync } from 'node:child_process';

/**
 * Remembers the processes that a test starts, and their descendants. Terminals and runners leave their parent's
 * process group, so one signal would miss them. Start times guard against an id that is used again.
 */
export function trackProcesses() {
  const startTimes = new Map();
  const scan = (newPid) => {
    const all = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,lstart='], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .map(([pid, parent, ...start]) => ({ pid: +pid, parent: +parent, start: start.join(' ') }));
    const ours = new Set(
      all.filter(({ pid, start }) => pid === newPid || startTimes.get(pid) === start).map(({ pid }) => pid),
    );
    for (const owner of ours) for (const { pid, parent } of all) if (parent === owner) ours.add(pid);
    for (const { pid, start } of all) if (ours.has(pid)) startTimes.set(pid, start);
    return ours;
  };
  const timer = setInterval(scan, 2000).unref();
  return {
    add: scan,
    /** Our processes whose command line matches. */
    find: (pattern) =>
      execFileSync('ps', ['-ww', '-o', 'pid=,args=', '-p', [...scan()].join(',')], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => pattern.test(line))
        .map((line) => parseInt(line)),
    killAll() {
      clearInterval(timer);
      for (const pid of scan()) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It has ended by itself.
        }
      }
    },
  };
}

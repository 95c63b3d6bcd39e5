import { spawn } from 'node:child_process';
import { systemCodeOf } from '../core/errors';
import { system } from './systems/current';

let ownStartTime: string | null = null;

/** The start time distinguishes a process from a later one with the same id. It is null if the process is dead. */
export function startTimeOf(pid: number): string | null {
  if (!Number.isInteger(pid) || pid <= 0) return null;
  if (pid === process.pid) return (ownStartTime ??= system.startTimeOf(pid));
  return system.startTimeOf(pid);
}

/** This check starts no program, but it also counts a zombie, or a later process with the same id. */
export function processExists(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === 'EPERM';
  }
}

/** Keeps the machine awake where the system allows it, until the returned function is called or this process dies. */
export function keepAwake(): () => void {
  const [program = '', ...args] = system.keepAwakeCommand;
  const ignore = (): void => undefined;
  try {
    // The helper waits for the end of its input, which the system closes however this process dies.
    const { detached } = system.spawnOptions(system.keepAwakeCommand);
    const helper = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'], detached, windowsHide: true });
    helper.on('error', ignore).unref();
    helper.stdin.on('error', ignore);
    // This avoids kill(), because for a child that has just failed to spawn Node would signal our own process group.
    return () => void helper.stdin.destroy();
  } catch {
    return ignore;
  }
}

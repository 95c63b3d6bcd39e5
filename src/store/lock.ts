// One writer for each working tree. The lock is the highest-numbered file in a folder. Taking over from a dead holder
// means creating the next number, which only one process can do, so no one ever has to delete a lock to get it.
import fs from 'node:fs';
import path from 'node:path';
import { systemCodeOf } from '../core/errors';
import { startTimeOf } from '../process/platform';
import type { Store } from './paths';

export interface Holder {
  pid: number;
  /** Tells the process from a later one with the same id. */
  startTime: string;
  /** The task file that it works on, from the root. */
  spec: string;
  /** Where a run takes commands. Null for a command that holds the lock for a moment. */
  socket: string | null;
}

export type LockResult = { release: () => void } | { holder: Holder };

const MAX_TRIES = 50;

export function lockFolderOf(store: Store): string {
  return path.join(store.folder, 'lock');
}

export function liveHolder(store: Store): Holder | null {
  const folder = lockFolderOf(store);
  return holderIn(folder, latestNumber(folder));
}

/** Whether a run is working on this spec now. */
export function isLive(store: Store, specPath: string): boolean {
  const holder = liveHolder(store);
  return holder?.spec === specPath && holder.socket !== null;
}

export function takeLock(store: Store, purpose: Pick<Holder, 'spec' | 'socket'>): LockResult {
  const folder = lockFolderOf(store);
  fs.mkdirSync(folder, { recursive: true });
  const content = JSON.stringify({ pid: process.pid, startTime: startTimeOf(process.pid), ...purpose });
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const latest = latestNumber(folder);
    const holder = holderIn(folder, latest);
    if (holder) return { holder };
    const mine = path.join(folder, String(latest + 1));
    if (!create(mine, content)) continue;
    // A slow process can create a number that was used and cleared away in the meantime.
    if (latestNumber(folder) !== latest + 1) {
      fs.rmSync(mine, { force: true });
      continue;
    }
    for (const number of numbersIn(folder))
      if (number <= latest) fs.rmSync(path.join(folder, String(number)), { force: true });
    return { release: () => empty(mine) };
  }
  throw new Error(`Could not take the lock in ${folder}.`);
}

/** Creates the file whole, or not at all if it exists. */
function create(file: string, content: string): boolean {
  const draft = `${file}.${process.pid}.draft`;
  try {
    fs.writeFileSync(draft, content);
    try {
      fs.linkSync(draft, file);
    } catch (error) {
      if (systemCodeOf(error) === 'EEXIST') throw error;
      // Some file systems have no hard links.
      fs.writeFileSync(file, content, { flag: 'wx' });
    }
    return true;
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function empty(file: string): void {
  if (fs.existsSync(file)) fs.truncateSync(file);
}

function numbersIn(folder: string): number[] {
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).filter((name) => /^\d+$/.test(name)).map(Number);
}

function latestNumber(folder: string): number {
  return Math.max(0, ...numbersIn(folder));
}

function holderIn(folder: string, number: number): Holder | null {
  let holder: Holder;
  try {
    holder = JSON.parse(fs.readFileSync(path.join(folder, String(number)), 'utf8')) as Holder;
  } catch {
    // It was released, or there has never been one.
    return null;
  }
  return startTimeOf(holder.pid) === holder.startTime ? holder : null;
}

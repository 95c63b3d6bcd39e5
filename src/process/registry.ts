// Each live process tree has a file that is named after its marker, so that a later run can end the processes that a
// killed runner left behind.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { systemCodeOf } from '../core/errors';
import { startTimeOf } from './platform';
import { system } from './systems/current';
import { endTree, type ProcessTree } from './tree';

const MARKER = /^RALPH_LOOP_TREE_[0-9A-F]{24}$/;

/** Each line of the file adds some of these fields, so a line that a crash cut short loses no others. */
interface RecordFields {
  owner?: number;
  ownerStart?: string | null;
  epoch?: string;
  pid?: number;
  startedAt?: number;
}

export class TreeRecord {
  /** The variable's name is unique, not its value, so that a tree inside another tree carries both markers. */
  readonly marker = `RALPH_LOOP_TREE_${randomBytes(12).toString('hex').toUpperCase()}`;
  private readonly file: string;
  private root: ProcessTree['root'];

  constructor(registry: string) {
    this.file = path.join(registry, this.marker);
    fs.mkdirSync(registry, { recursive: true });
    this.add({ owner: process.pid, ownerStart: startTimeOf(process.pid), epoch: system.epoch() });
  }

  get tree(): ProcessTree {
    return { marker: this.marker, root: this.root, groupHeldUntil: Infinity };
  }

  spawned(pid: number): void {
    const root = { pid, startedAt: system.spawnTimeOf(pid) };
    this.root = root;
    ifPossible(() => this.add(root));
  }

  /** Where markers cannot be seen, the file's time is the last moment at which the root's id was surely ours. */
  touch(): void {
    if (!system.seesMarkers) ifPossible(() => fs.utimesSync(this.file, new Date(), new Date()));
  }

  remove(): void {
    ifPossible(() => fs.unlinkSync(this.file));
  }

  private add(fields: RecordFields): void {
    fs.appendFileSync(this.file, `${JSON.stringify(fields)}\n`);
  }
}

export function isMarker(name: string): boolean {
  return MARKER.test(name);
}

/** Ends the trees whose runner is dead, and returns the number of processes that it ended. */
export async function endLeftovers(registry: string): Promise<number> {
  const markers = fs.existsSync(registry) ? fs.readdirSync(registry).filter(isMarker) : [];
  const counts = await Promise.all(markers.map((marker) => endLeftover(path.join(registry, marker), marker)));
  return counts.reduce((sum, count) => sum + count, 0);
}

async function endLeftover(file: string, marker: string): Promise<number> {
  const record = readRecord(file);
  if (!record) return 0;
  const { owner, ownerStart, epoch, pid, startedAt } = record.fields;
  if (owner && ownerStart && startTimeOf(owner) === ownerStart) return 0;
  const root = pid && startedAt !== undefined && epoch === system.epoch() ? { pid, startedAt } : undefined;
  const groupHeldUntil = system.seesMarkers ? -Infinity : record.touchedAt;
  const { found, survivors } = await endTree({ marker, root, groupHeldUntil }, system);
  if (survivors.length === 0) fs.rmSync(file, { force: true });
  return found - survivors.length;
}

function readRecord(file: string): { fields: RecordFields; touchedAt: number } | null {
  try {
    const fields: RecordFields = {};
    for (const line of fs.readFileSync(file, 'utf8').split('\n')) {
      ifPossible(() => Object.assign(fields, JSON.parse(line) as RecordFields));
    }
    return { fields, touchedAt: fs.statSync(file).mtimeMs };
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return null;
    throw error;
  }
}

function ifPossible(step: () => unknown): void {
  try {
    step();
  } catch {
    // The file's name alone is enough to find a tree, and a stale file is dropped by the next run.
  }
}

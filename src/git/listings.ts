// Reading the folders of snapshots. Starting a process costs far more than a read, so one git serves a burst of them.
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { gitFailed, spawnGit } from './git';
import { Standby } from './standby';

/** A file or a folder in a tree. */
export interface Entry {
  mode: string;
  id: string;
}

export const FOLDER_MODE = '40000';

/** By name, with a slash after a folder's. Names are held as Latin-1, which keeps any bytes and sorts as git does. */
export type Listing = Map<string, Entry>;

const ARGUMENTS = ['cat-file', '--batch'];
const MAX_RECENT = 8;
const IDLE_MS = 1000;

/** The steps of one attempt compare the same few trees. */
const recent = new Map<string, Listing>();
const readers = new Map<string, Reader>();

/** What is directly in the tree with this id. */
export async function readListing(root: string, id: string): Promise<ReadonlyMap<string, Entry>> {
  const key = `${id} ${root}`;
  const listing = recent.get(key) ?? (await readAnew(root, id));
  recent.delete(key);
  recent.set(key, listing);
  for (const oldest of recent.keys()) if (recent.size > MAX_RECENT) recent.delete(oldest);
  return listing;
}

async function readAnew(root: string, id: string): Promise<Listing> {
  const reader = readers.get(root) ?? new Reader(root);
  const bytes = await reader.read(id);
  const listing: Listing = new Map();
  for (let start = 0; start < bytes.length;) {
    const [space, zero] = [bytes.indexOf(' ', start), bytes.indexOf(0, start)];
    const end = zero + 1 + id.length / 2;
    const mode = bytes.toString('latin1', start, space).replace(/^0/, '');
    const name = bytes.toString('latin1', space + 1, zero);
    listing.set(mode === FOLDER_MODE ? `${name}/` : name, { mode, id: bytes.toString('hex', zero + 1, end) });
    start = end;
  }
  return listing;
}

class Reader {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting: { resolve: (bytes: Buffer) => void; reject: (error: Error) => void }[] = [];
  private unread: Buffer = Buffer.alloc(0);
  private readonly standby: Standby;

  constructor(private readonly root: string) {
    readers.set(root, this);
    this.child = spawnGit(root, ARGUMENTS);
    this.standby = new Standby(this.child, { ms: IDLE_MS, then: () => this.close('') });
    let complaint = '';
    this.child.stdout.on('data', (chunk: Buffer) => this.take(chunk));
    this.child.stderr.on('data', (chunk: Buffer) => (complaint = chunk.toString().trim()));
    this.child.on('error', ({ message }) => this.close(message)).on('close', () => this.close(complaint));
  }

  read(id: string): Promise<Buffer> {
    this.standby.work();
    this.child.stdin.write(`${id}\n`);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Each answer is a line with the object's type and size, and unless it is missing, its bytes and a line feed. */
  private take(chunk: Buffer): void {
    this.unread = Buffer.concat([this.unread, chunk]);
    for (let start = this.unread.indexOf('\n') + 1; start > 0; start = this.unread.indexOf('\n') + 1) {
      const [id = '', type, size] = this.unread.toString('latin1', 0, start - 1).split(' ');
      const end = size === undefined ? start : start + Number(size) + 1;
      if (this.unread.length < end) return;
      const caller = this.waiting.shift();
      if (type === 'tree') caller?.resolve(this.unread.subarray(start, end - 1));
      else caller?.reject(gitFailed(ARGUMENTS, `there is no tree ${id}`));
      this.unread = this.unread.subarray(end);
    }
    if (this.waiting.length === 0) this.standby.rest();
  }

  private close(cause: string): void {
    if (readers.get(this.root) === this) readers.delete(this.root);
    this.child.stdin.end();
    for (const { reject } of this.waiting.splice(0)) reject(gitFailed(ARGUMENTS, cause || 'it ended early'));
  }
}

// The specs of one working tree. File watchers and the runner's socket keep them up to date.
import path from 'node:path';
import { type Problem, problemOf } from '../../core/errors';
import { CONFIG_FILE } from '../../core/settings';
import { contains, isFile, realPathOf } from '../../spec/files';
import { findSpecs, locateSpec, specFolders } from '../../spec/find';
import { SCOUT_FOLDER } from '../../spec/formats/scout';
import type { SpecLocation } from '../../spec/types';
import { HolderCache, lockFolderOf } from '../../store/lock';
import { locateStore, type Store } from '../../store/paths';
import { isScoutPath } from '../../store/scout-loops';
import { watchRunner } from '../../store/socket-client';
import { knownSpecs } from '../../store/spec-store';
import { coalesce, type Disposable } from './signal';
import { TrackedSpec } from './tracked-spec';
import { watchFolder, watchSpecPlaces } from './watch';

/** This is longer than the 50 ms in which chokidar drops further changes, so that the end of a save is always read. */
const SAVE_SETTLE_MS = 60;
const JOURNAL_SETTLE_MS = 4;
const RECONNECT_MS = [20, 200, 1000, 5000];

export interface GitLocation {
  root: string;
  store: Store | null;
  /** Why there is no store. */
  problem: Problem | null;
}

export function gitLocationOf(folder: string): GitLocation {
  try {
    const store = locateStore(folder);
    return { root: store.root, store, problem: null };
  } catch (error) {
    return { root: realPathOf(folder), store: null, problem: problemOf(error) };
  }
}

export class Repository implements Disposable {
  readonly root: string;
  private readonly tracked = new Map<string, { spec: TrackedSpec; watcher: Disposable | null }>();
  /** The task files outside the usual places that the person has opened or run. */
  private readonly adopted = new Set<string>();
  private readonly owned: Disposable[];
  private readonly holders: HolderCache | null;
  private readonly rescanSoon = coalesce(SAVE_SETTLE_MS, () => this.rescan());
  private readonly refreshSoon = coalesce(JOURNAL_SETTLE_MS, () => this.refresh());
  private readonly rereadSoon = coalesce(SAVE_SETTLE_MS, () => {
    this.refresh();
    this.onChange(null);
  });
  private places: { key: string; watcher: Disposable } | null = null;
  private runner: { socket: string; stop: () => void } | null = null;

  /** `folders` are the workspace's folders in this working tree. `onChange` gets null when no single spec changed. */
  constructor(
    readonly home: GitLocation,
    readonly folders: readonly string[],
    private readonly onChange: (spec: TrackedSpec | null) => void,
  ) {
    this.root = home.root;
    this.holders = home.store && new HolderCache(home.store);
    this.owned = [this.rescanSoon, this.refreshSoon, this.rereadSoon];
    if (home.store) {
      this.owned.push(
        watchFolder(lockFolderOf(home.store), this.refreshSoon.request),
        watchFolder(path.join(home.store.folder, 'specs'), this.rescanSoon.request),
      );
    }
  }

  get specs(): TrackedSpec[] {
    return [...this.tracked.values()].map(({ spec }) => spec);
  }

  adopt(file: string): TrackedSpec | undefined {
    const location = locateSpec(this.root, file);
    this.adopted.add(location.path);
    this.rescan();
    return this.tracked.get(location.path)?.spec;
  }

  /** A Scout loop that is about to be started is shown before it has a file or a journal. */
  expect(location: SpecLocation): TrackedSpec {
    const spec = this.tracked.get(location.path)?.spec ?? this.track(location);
    this.adopted.add(location.path);
    spec.setStarting(true);
    this.rescan();
    return spec;
  }

  /** Looks for specs that have come or gone. */
  rescan(): void {
    const { store } = this.home;
    const found = [...new Set([this.root, ...this.folders])].flatMap((folder) =>
      findSpecs(folder).map((spec) => locateSpec(this.root, path.resolve(folder, spec.path))),
    );
    // The search does not find Scout loops. They are known by their journals.
    const named = [...(store ? knownSpecs(store).map((spec) => spec.path) : []), ...this.adopted]
      .map((file) => locateSpec(this.root, file))
      .filter((spec) => isFile(path.resolve(this.root, spec.path)) || this.tracked.get(spec.path)?.spec.isStarting);
    const wanted = new Map([...named, ...found].map((spec) => [spec.path, spec]));
    for (const [key, { watcher }] of this.tracked) {
      if (wanted.has(key)) continue;
      watcher?.dispose();
      this.tracked.delete(key);
    }
    for (const [key, location] of wanted) if (!this.tracked.has(key)) this.track(location);
    this.watchPlaces();
    this.refresh();
    this.onChange(null);
  }

  refresh(): void {
    const holder = this.holders?.liveHolder() ?? null;
    // A terminal can run a checklist from anywhere in the tree, and the lock is then the first sign of that file.
    const isNew = holder && !this.tracked.has(holder.spec) && !this.adopted.has(holder.spec);
    if (isNew) this.adopt(holder.spec);
    for (const spec of this.specs) spec.refresh(holder);
    this.follow(this.specs.find((spec) => spec.isLive)?.runner?.socket ?? null);
  }

  dispose(): void {
    this.follow(null);
    this.places?.watcher.dispose();
    for (const each of this.owned) each.dispose();
    for (const { watcher } of this.tracked.values()) watcher?.dispose();
  }

  private track(location: SpecLocation): TrackedSpec {
    const spec = new TrackedSpec(location, this.home.store, (changed) => {
      // A Scout loop that was expected never started, so the next scan removes it.
      if (isScoutPath(location.path) && !changed.state.run && !changed.isStarting) this.rescanSoon.request();
      this.onChange(changed);
    });
    const watcher = spec.store && watchFolder(spec.store.folder, this.refreshSoon.request);
    this.tracked.set(location.path, { spec, watcher });
    return spec;
  }

  private watchPlaces(): void {
    const usual = [...new Set([this.root, ...this.folders])].flatMap(specFolders);
    usual.push(path.join(this.root, SCOUT_FOLDER));
    const others = this.specs.map(({ id }) => id).filter((file) => !usual.some((place) => contains(place, file)));
    const places = [...new Set([...usual, ...others, path.join(this.root, CONFIG_FILE)])].sort();
    const key = places.join('\n');
    if (key === this.places?.key) return;
    this.places?.watcher.dispose();
    const watcher = watchSpecPlaces(this.root, places, (event, file) => {
      const folder = path.dirname(file);
      for (const spec of this.specs)
        if (file !== spec.id && contains(path.dirname(spec.id), folder)) spec.forgetTaskList();
      (event === 'change' ? this.rereadSoon : this.rescanSoon).request();
    });
    this.places = { key, watcher };
  }

  /** A runner that is killed writes nothing, but its socket closes. */
  private follow(socket: string | null): void {
    if (socket === (this.runner?.socket ?? null)) return;
    this.runner?.stop();
    this.runner = null;
    if (socket !== null) this.connect(socket, 0);
  }

  private connect(socket: string, drops: number): void {
    let timer: NodeJS.Timeout | undefined;
    const disconnect = watchRunner(socket, () => {
      // The socket closes a moment before the process is gone, and also if the runner was not listening yet. So the
      // system is asked after a delay, and a runner that still lives gets a new connection.
      timer = setTimeout(
        () => {
          const followed = this.runner;
          this.holders?.forget();
          this.refresh();
          if (this.runner === followed) this.connect(socket, drops + 1);
        },
        RECONNECT_MS[drops] ?? RECONNECT_MS.at(-1),
      );
    });
    const stop = (): void => {
      clearTimeout(timer);
      disconnect();
    };
    this.runner = { socket, stop };
  }
}

import type { Panel } from '../panel/panel';
import type { LineComments } from '../review/comments';
import type { Catalog } from '../specs/catalog';
import type { Cli } from './cli';
import type { Setup } from './setup';
import type { Starter } from './start';
import type { Scouting } from './start-scout';
import type { Terminals } from './terminals';

/** The objects of one window that actions work with. */
export interface Parts {
  catalog: Catalog;
  cli: Cli;
  terminals: Terminals;
  starter: Starter;
  scouting: Scouting;
  setup: Setup;
  comments: LineComments;
  panel: Panel;
}

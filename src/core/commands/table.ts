// What a person can tell a loop. The command line, the panel and the terminal's prompt all send these.
import type { Mode } from '../settings';

/** A command that names its task and attempt is refused if the loop has moved on from there. */
export interface Target {
  task?: string;
  attempt?: number;
}

export type Command =
  /** In a Scout loop, `candidates` are those to work on, in order, and `verify` is the command that was shown. */
  | ({ type: 'approve'; force: boolean; candidates?: number[]; verify?: string } & Target)
  | ({ type: 'reject'; feedback: string; remember: boolean } & Target)
  | ({ type: 'skip'; keep: boolean } & Target)
  | ({ type: 'undo' } & Target)
  | ({ type: 'mine'; path: string } & Target)
  | { type: 'reopen'; task: string; feedback: string }
  | { type: 'note'; text: string }
  | { type: 'mode'; mode: Mode }
  | { type: 'pause' }
  | { type: 'resume' }
  | { type: 'stop' };

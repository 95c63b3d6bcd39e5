import { type ChangedFile, findFlags, type FlagScope, wantsText } from '../../src/tampering';

/** Each path with its text before and after, and for a renamed file its earlier path. */
export type Edits = Record<string, [before: string | null, after: string | null, from?: string]>;

/** Finds a change's flags as the runner does, with only the texts that are asked for. */
export function flagsOf(edits: Edits, given: Partial<FlagScope> = {}) {
  const scope = { checks: ['npm test'], specDocuments: [], taskText: '', allowEdits: [], wiped: [], ...given };
  const files = Object.entries(edits).map(([path, [before, after, from]]): ChangedFile => {
    const status = from ? 'renamed' : before === null ? 'added' : after === null ? 'deleted' : 'modified';
    const wanted = wantsText(path, scope) || wantsText(from ?? path, scope);
    return { path, from, status, before: wanted ? before : null, after: wanted ? after : null };
  });
  return findFlags(files, scope);
}

/** The flags as "kind path", and the edited tests as "edited path". */
export function outcome(edits: Edits, scope?: Partial<FlagScope>): string[] {
  const { flags, editedTests } = flagsOf(edits, scope);
  return [...flags.map(({ kind, path }) => `${kind} ${path}`), ...editedTests.map((path) => `edited ${path}`)];
}

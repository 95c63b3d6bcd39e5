import { type JsonObject, stringsOf } from '../../syntax/json';
import { type Detected, isMember } from '../ecosystem';
import type { Folder } from '../folder';

export function cargo(folder: Folder): Detected[] {
  if (!folder.has('Cargo.toml')) return [];
  const workspace = workspaceOf(folder);
  const check: Detected = { kind: 'tests', command: 'cargo test', tool: /\bcargo (?:test|nextest)\b/ };
  if (workspace === null) return [check];
  // Cargo refuses a package under a workspace unless it is a member, is excluded or is a workspace itself.
  const excluded = (inner: Folder): boolean => isMember(folder.pathTo(inner), stringsOf(workspace.exclude));
  const covers = (inner: Folder): boolean => workspaceOf(inner) === null && !inner.selfAndParents.some(excluded);
  return [{ ...check, command: 'cargo test --workspace', covers }];
}

function workspaceOf(folder: Folder): JsonObject | null {
  return folder.section('Cargo.toml', ['workspace']);
}

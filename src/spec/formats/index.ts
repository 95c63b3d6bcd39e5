import path from 'node:path';
import type { SpecLocation } from '../types';
import type { Claim, Format } from './format';
import { kiro } from './kiro';
import { openspec } from './openspec';
import { plain } from './plain';
import { ralph } from './ralph';
import { scout } from './scout';
import { speckit } from './speckit';

/** A task file has the first format that claims it. If none does, it is a plain checklist. */
export const FORMATS: readonly Format[] = [scout, kiro, openspec, speckit, ralph];

/** A spec's format and its absolute paths. */
export interface Layout extends Claim {
  format: Format;
  taskFile: string;
  folder: string;
}

export function layoutOf(location: Pick<SpecLocation, 'root' | 'path'>): Layout {
  const taskFile = path.resolve(location.root, location.path);
  const paths = { taskFile, folder: path.dirname(taskFile) };
  for (const format of FORMATS) {
    const claim = format.claim(taskFile);
    if (claim) return { ...claim, ...paths, format };
  }
  return { ...plain.claim(taskFile), ...paths, format: plain };
}

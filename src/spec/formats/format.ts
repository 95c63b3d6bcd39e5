import path from 'node:path';
import { isFile, listFolder, withSlashes } from '../files';
import type { SpecFormat } from '../types';

/** Where one tool keeps its specs and what it keeps beside them. All paths are absolute. */
export interface Format {
  name: SpecFormat;
  /** The places to search, relative to a project: folders of specs, and task files that have no folder of their own. */
  places: string[];
  /** The task files at one of those places. */
  taskFilesAt?(place: string): string[];
  /** The spec's name and the folder of its project, if this task file is of this format. */
  claim(taskFile: string): Claim | undefined;
  /** If true, and the first box has an id, a box without an id is a step or a note and not a task. */
  numbersItsTasks: boolean;
  /** The spec's own documents, other than the task file. */
  documents?(folder: string): string[];
  /** The documents that define what tasks cite. The one that holds the requirements comes first. */
  definitions?(folder: string): string[];
  /** Files to quote in every prompt. */
  quoted?(folder: string, project: string): string[];
  /** Files beyond the spec's own documents to name in every prompt. */
  named?(folder: string, project: string): string[];
}

export interface Claim {
  name: string;
  project: string;
}

/** Finds the task files of a tool that gives each spec a folder with a tasks.md. */
export function taskFilesOfFolders(place: string): string[] {
  return listFolder(place)
    .map(({ name }) => path.join(place, name, 'tasks.md'))
    .filter(isFile);
}

/** Claims the paths that end in this pattern, whose first group is the spec's name. */
export function claimBy(ending: RegExp): Format['claim'] {
  return (taskFile) => {
    const match = ending.exec(withSlashes(taskFile));
    return match?.[1] ? { name: match[1], project: taskFile.slice(0, match.index + 1) } : undefined;
  };
}

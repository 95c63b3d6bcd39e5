import path from 'node:path';
import { encodingProblem } from '../../text/decode';
import { citationsIn } from '../context/citations';
import { Definitions, MAX_DOCUMENT_BYTES } from '../context/definitions';
import { readBytes } from '../context/document';
import { documentsOf } from '../find';
import type { SpecLocation, Task, TaskEntry, Warning } from '../types';
import { awaitsSubtask, isOpen } from '../units/subtasks';

/** Finds the problems that no single line shows, such as a repeated id or a broken reference. */
export function warningsAbout(location: SpecLocation, entries: TaskEntry[]): Warning[] {
  return [
    ...repeatedIds(entries),
    ...earlyTicks(entries),
    ...misreadDocuments(location),
    ...brokenCitations(location, entries),
  ];
}

/** A warning's line is one of the task file, so these name the document's line in their text. */
function misreadDocuments(location: SpecLocation): Warning[] {
  return documentsOf(location).flatMap((document) => {
    const bytes =
      document === location.path ? undefined : readBytes(path.resolve(location.root, document), MAX_DOCUMENT_BYTES);
    const problem = bytes && encodingProblem(bytes);
    return problem ? { line: 1, message: `${document}, line ${problem.line}: ${problem.message}` } : [];
  });
}

function repeatedIds(entries: TaskEntry[]): Warning[] {
  const firsts = new Map<string, Task>();
  return entries.flatMap(({ task }) => {
    if (task.id === null) return [];
    const first = firsts.get(task.id) ?? task;
    firsts.set(task.id, first);
    if (first === task) return [];
    const names = `that task is called ${first.name} and this one ${task.name}`;
    return [{ line: task.line, message: `Duplicate id ${task.id}: line ${first.line} has it too, so ${names}.` }];
  });
}

function earlyTicks(entries: TaskEntry[]): Warning[] {
  return entries
    .filter((entry) => !isOpen(entry) && awaitsSubtask(entry))
    .map(({ task }) => ({
      line: task.line,
      message: `Task ${task.name} is ticked but has open subtasks, so it still counts as open.`,
    }));
}

function brokenCitations(location: SpecLocation, entries: TaskEntry[]): Warning[] {
  const leads = [...new Set(entries.map(({ section }) => section))].flatMap(({ lead }) => lead);
  const cited = [...leads, ...entries.flatMap(({ source }) => source)].flatMap(({ line, text }) =>
    citationsIn(text).map((citation) => ({ line, citation })),
  );
  if (cited.length === 0) return [];
  const definitions = new Definitions(location);
  const broken = cited.flatMap(({ line, citation }) =>
    definitions.resolve(citation).missing.map((id) => ({ line, id })),
  );
  if (broken[0] && definitions.isEmpty) {
    const cause = definitions.mainPath
      ? `none can be made out in ${definitions.mainPath}`
      : 'the spec has no file of them';
    return [{ line: broken[0].line, message: `Tasks cite requirements such as ${broken[0].id}, but ${cause}.` }];
  }
  const distinct = new Map(broken.map((each) => [`${each.line} ${each.id}`, each]));
  return [...distinct.values()].map(({ line, id }) => ({
    line,
    message: `The reference to ${id} leads to nothing in this spec.`,
  }));
}

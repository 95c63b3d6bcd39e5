import { claimBy, type Format, nothing } from './format';

export const SCOUT_FOLDER = '.ralph-loop/scout';

/** The checklist that a Scout loop writes for itself. It is known by its journal, and never searched for. */
export const scout: Format = {
  name: 'plain',
  places: [],
  taskFilesAt: nothing,
  claim: claimBy(/\/\.ralph-loop\/scout\/([^/]+)\/tasks\.md$/),
  numbersItsTasks: true,
  documents: nothing,
  definitions: nothing,
  quoted: nothing,
  named: nothing,
};

import { claimBy, type Format } from './format';

export const SCOUT_FOLDER = '.ralph-loop/scout';

/** A Scout loop writes this checklist for itself. It is found through its journal, and never by the search. */
export const scout: Format = {
  name: 'plain',
  places: [],
  claim: claimBy(/\/\.ralph-loop\/scout\/([^/]+)\/tasks\.md$/),
  numbersItsTasks: true,
};

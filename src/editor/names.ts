// Names that package.json also uses.
export const VIEW_ID = 'ralphLoop.panel';
export const BADGE_VIEW_ID = 'ralphLoop.badge';
export const SETTINGS = 'ralphLoop';
/** The URI scheme of the read-only documents that hold a file as it was in a snapshot. */
export const SCHEME = 'ralph-loop';

import { type Activity, activityLine } from '../../core/activity';
import { shorten } from '../../text/format';
import { indented, labelled, print, type Style } from './print';

const MAX_LINES_PER_SECOND = 100;
const MAX_CHARS = 2000;
const MAX_UNWRITTEN_BYTES = 1024 * 1024;

const STYLES: Record<Activity['kind'], Style> = {
  text: 'plain',
  tool: 'dim',
  edit: 'dim',
  denied: 'red',
  warning: 'yellow',
  check: 'dim',
};

/** Shows what an agent is doing. A flood is thinned out, so that neither the terminal nor memory has to hold it. */
export class ActivityPrinter {
  private second = 0;
  private shown = 0;
  private dropped = 0;

  constructor(private readonly write: (activity: Activity) => void = printActivity) {}

  show(activity: Activity): void {
    const second = Math.floor(performance.now() / 1000);
    if (second !== this.second) {
      this.second = second;
      this.flush();
    }
    const isFlood = this.shown >= MAX_LINES_PER_SECOND || process.stdout.writableLength > MAX_UNWRITTEN_BYTES;
    if (isFlood && activity.kind !== 'denied') this.dropped++;
    else {
      this.shown++;
      this.write({ ...activity, text: shorten(activity.text, MAX_CHARS) });
    }
  }

  flush(): void {
    if (this.dropped > 0) this.write({ kind: 'warning', text: `${this.dropped} more lines are not shown.` });
    this.shown = this.dropped = 0;
  }
}

function printActivity(activity: Activity): void {
  if (!activity.text.trim()) return;
  labelled(activity.task, () => print([STYLES[activity.kind], indented(activityLine(activity).trimEnd(), '    ')]));
}

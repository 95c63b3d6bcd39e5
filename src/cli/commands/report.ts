import path from 'node:path';
import { renderJson } from '../../report/json';
import { renderMarkdown } from '../../report/markdown';
import { readState } from '../../store/journal-reader';
import { isLive } from '../../store/lock';
import { locateStore, specStoreOf } from '../../store/paths';
import { targetSpec } from '../../store/target-spec';
import { reportInput, writeSummary } from '../../runner/write-reports';
import { print } from '../output/print';

export async function report(argument: string | undefined, { format }: { format: string }): Promise<void> {
  const store = locateStore(process.cwd());
  const location = targetSpec(store, process.cwd(), argument);
  const live = isLive(store, location.path);
  const state = readState(specStoreOf(store, location.path).journal);
  if (format === 'html') {
    print(path.relative(process.cwd(), await writeSummary(location, state, live)));
    return;
  }
  const input = await reportInput(location, state, live);
  print((format === 'json' ? renderJson(input) : renderMarkdown(input)).trimEnd());
}

import type { Detected } from '../ecosystem';
import type { Folder } from '../folder';
import { wrapperOf } from './wrapper';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];

export function gradle(folder: Folder): Detected[] {
  if (!folder.has('build.gradle', 'build.gradle.kts', ...SETTINGS)) return [];
  // A daemon would be ended with the check, perhaps while the person's own build is using it.
  const command = `${wrapperOf(folder, 'gradlew', '.bat') ?? 'gradle'} test --no-daemon --console=plain`;
  const covers = (inner: Folder): boolean => folder.has(...SETTINGS) && !inner.has(...SETTINGS);
  return [{ kind: 'tests', command, tool: /\bgradlew?\b.*\b(?:test|check)\b/, covers }];
}

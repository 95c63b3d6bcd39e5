import type { AgentRun, AnyRole, State, TaskKey } from '../../core/state';
import { statusOf } from '../../status/spec';
import { attemptsOf, taskAt } from '../../core/tasks';
import { withoutDoneMarker } from '../../text/done-marker';
import { printable } from '../../text/sanitise';
import type { ReportInput } from '../input';
import { likenessOf } from '../../memory/progress';
import { overlay, periodsOf } from './periods';
import { reportScout } from './scout';
import { spendOf } from './spend';
import { isUnder, Standings, trace } from './standing';
import { reportTask } from './task';
import { phasesOf, timelineOf } from './timeline';
import type { ByRole, LessonReport, Report, Span, TaskReport, Totals } from './types';

/** Every text in it is masked and printable, and none is shortened yet: a secret cut in half could not be found. */
export function reportOf(input: ReportInput): Report {
  const { state, live, boxes, now, mask } = input;
  const status = statusOf(state, live);
  const standings = new Standings(state, boxes, live);
  const timeline = timelineOf(state, live ? now : state.now);
  const tasks = reportTasks(input, standings, timeline);
  const agents = [...state.tasks.flatMap(attemptsOf).flatMap(({ agents }) => agents), ...(state.scout?.agents ?? [])];
  const byRole = <Value>(valueOf: (runs: AgentRun<AnyRole>[]) => Value): ByRole<Value> => {
    const of = (role: AnyRole): Value => valueOf(agents.filter((agent) => agent.role === role));
    const inScoutLoop = state.scout && { scout: of('scout'), planner: of('planner'), critic: of('critic') };
    return { builder: of('builder'), reviewer: of('reviewer'), ...inScoutLoop };
  };
  const report: Report = {
    formatVersion: 1,
    spec: { name: input.specName, path: input.specPath },
    generatedAt: now,
    state: status.state,
    reason: status.reason,
    nextStep: status.nextStep,
    totals: totalsOf(state, tasks, timeline),
    agents: byRole(namesOf),
    spend: { total: spendOf(agents), ...byRole(spendOf) },
    scout: reportScout(input),
    tasks,
    criteria: trace(input.criteria, boxes, standings),
    timeline,
    lessons: lessonsOf(input),
  };
  return cleaned(report, (text) => withoutDoneMarker(mask(printable(text)))) as Report;
}

function reportTasks({ state, live, boxes, diffs }: ReportInput, standings: Standings, timeline: Span[]): TaskReport[] {
  const boxesByTask = groupBy(boxes, ({ unit }) => unit);
  const spansByTask = groupBy(timeline, ({ task }) => task);
  const parents = boxesByTask.get(null) ?? [];
  return state.order.map((key) => {
    const task = taskAt(state, key);
    return reportTask(task, {
      live,
      standings,
      boxes: boxesByTask.get(key) ?? [],
      parent: parents.findLast(({ name }) => isUnder(task.unit.name, name)),
      spans: spansByTask.get(key) ?? [],
      diff: diffs.get(key),
    });
  });
}

function totalsOf(state: State, all: readonly TaskReport[], timeline: readonly Span[]): Totals {
  const tasks = all.filter(({ standing }) => standing !== 'left-out');
  const inTree = tasks.filter(({ inWorktree }) => !inWorktree);
  const files = inTree.flatMap((task) => task.files);
  const spansByTask = groupBy(timeline, ({ task }) => task);
  const periods = [
    ...tasks.flatMap(({ key }) => periodsOf(taskAt(state, key), spansByTask.get(key) ?? [])),
    ...(state.scout ? (spansByTask.get(null) ?? []) : []),
  ];
  const times = periods.flatMap(({ from, to }) => [from, to]).sort();
  return {
    tasks: tasks.length,
    done: tasks.filter(({ state }) => state === 'done').length,
    verified: tasks.filter(({ standing }) => standing === 'verified').length,
    attempts: tasks.reduce((sum, { attempts }) => sum + attempts.length, 0),
    files: new Set(files.map(({ path }) => path)).size,
    hasMoreFiles: inTree.some((task) => task.fileCount > task.files.length),
    linesAdded: files.reduce((sum, { added }) => sum + (added ?? 0), 0),
    linesRemoved: files.reduce((sum, { removed }) => sum + (removed ?? 0), 0),
    startedAt: times[0] ?? null,
    endedAt: times.at(-1) ?? null,
    elapsedMs: tasks.reduce((sum, { elapsedMs }) => sum + (elapsedMs ?? 0), 0),
    wallMs: overlay(periods).coveredMs,
    mostAtOnce: overlay(timeline.filter(({ task, phase }) => task !== null && phase !== 'waiting')).mostAtOnce,
    phasesMs: phasesOf(timeline),
  };
}

function namesOf(agents: readonly AgentRun<AnyRole>[]): string[] {
  return [...new Set(agents.map(({ agent, model }) => (model ? `${agent} (${model})` : agent)))];
}

function lessonsOf({ state, memory }: ReportInput): LessonReport[] {
  const kept = state.lessons.filter(({ standing }) => standing !== 'withdrawn');
  const teachers = new Map(kept.map(({ text, task }) => [likenessOf(text), taskAt(state, task).unit.name]));
  const lesson = (kind: LessonReport['kind'], text: string): LessonReport => {
    return { kind, text, taughtBy: teachers.get(likenessOf(text)) ?? null };
  };
  return [
    ...memory.corrections.map((text) => lesson('correction', text)),
    ...memory.patterns.map((text) => lesson('pattern', text)),
  ];
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => TaskKey | null): Map<TaskKey | null, Item[]> {
  const groups = new Map<TaskKey | null, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/** Fields that hold a word of ours or a time. A password that happens to be "reviewer" must not break them. */
const OWN_FIELD =
  /^(?:state|standing|status|coverage|outcome|kind|role|stage|criticVerdict|heading|result|by|approvedBy|timeline|at|\w+At)$/;

/** Goes over the whole model, so that a field added later cannot be forgotten. */
function cleaned(value: unknown, clean: (text: string) => string): unknown {
  if (typeof value === 'string') return value && clean(value);
  if (Array.isArray(value)) return value.map((each) => cleaned(each, clean));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([field, each]) => [field, OWN_FIELD.test(field) ? each : cleaned(each, clean)]),
  );
}

// The values that every release has to give alike. Times, and the text of messages and labels, are not among them.

/** Each of these keys that the object has. */
const pick = (object, keys: string) =>
  Object.fromEntries(keys.split(' ').flatMap((key) => (key in object ? [[key, object[key]]] : [])));
const pickEach = (objects, keys: string) => objects.map((object) => pick(object, keys));

export function factsOfStatus({ tasks, workers, scout, ...status }) {
  return {
    ...pick(status, 'spec state iterations costUsd tokens'),
    tasks: pickEach(tasks, 'id name title state attempts verified forced tickedByHand editedSince'),
    workers: pickEach(workers, 'task'),
    ...(scout && { scout: pick(scout, 'goal findings candidates') }),
  };
}

export function factsOfReport({ totals, spend, scout, tasks, criteria, lessons, ...report }) {
  return {
    ...pick(report, 'formatVersion spec state agents'),
    totals: pick(totals, 'tasks done verified attempts files linesAdded linesRemoved mostAtOnce'),
    spend: { total: pick(spend.total, 'runs costUsd') },
    scout: scout && pick(scout, 'goal stage criticVerdict deferred'),
    tasks: tasks.map((task) => ({
      ...pick(task, 'name title state standing subtasks approvedBy inWorktree files fileCount diff commit'),
      attempts: task.attempts.map((attempt) => ({
        ...pick(attempt, 'number outcome undone inWorktree setAside plan verdicts'),
        failure: attempt.failure && pick(attempt.failure, 'kind'),
        agents: pickEach(attempt.agents, 'role agent outcome'),
        checks: pickEach(attempt.checks, 'command status exitCode output'),
      })),
    })),
    criteria: pickEach(criteria, 'id text coverage'),
    lessons,
  };
}

/** The lines that a program acts on, and what it reads in them. A line with no `type` is a command's whole answer. */
const IN_EVENTS = {
  'task-started': 'task',
  'attempt-started': 'task attempt',
  verdict: 'task attempt by approved feedback',
  'task-ticked': 'task',
  'task-blocked': 'task',
  'candidates-chosen': 'positions by',
  'iteration-planned': 'candidate target',
  'scout-verdict': 'by approved feedback',
  'scout-report': 'report',
  'run-ended': 'outcome done exitCode',
  error: 'code',
  ok: 'type',
};

export function factsOfLines(lines) {
  return lines.flatMap((line) => {
    if (!line.type) return [line];
    return line.type in IN_EVENTS ? [pick(line, `type ${IN_EVENTS[line.type]}`)] : [];
  });
}

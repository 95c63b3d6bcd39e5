import { shortHash } from './short-hash';
import type { Commands, ProcessInfo, System } from './system';

const SHELL_FLAGS = ['/d', '/s', '/c'];
const STARTED_AT = '([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()';

/** 2147483649 is ES_CONTINUOUS with ES_SYSTEM_REQUIRED. */
const STAY_AWAKE = [
  `$member = '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'`,
  '$power = Add-Type -MemberDefinition $member -Name Power -Namespace RalphLoop -PassThru',
  '[void]$power::SetThreadExecutionState([uint32]2147483649)',
  '[void][Console]::In.ReadToEnd()',
].join('; ');

export function windows(commands: Commands, env: NodeJS.ProcessEnv): System {
  // These are full paths, because Windows searches the current folder first, and that folder is the project's.
  const system32 = `${env.SystemRoot ?? 'C:\\Windows'}\\System32`;
  const powershell = (script: string): string[] => [
    `${system32}\\WindowsPowerShell\\v1.0\\powershell.exe`,
    ...['-NoProfile', '-NonInteractive', '-EncodedCommand', Buffer.from(script, 'utf16le').toString('base64')],
  ];
  // A console program has no signal that asks it to end, so this always forces.
  const taskkill = async (pids: number[]): Promise<void> => {
    await commands.run([`${system32}\\taskkill.exe`, '/T', '/F', ...pids.flatMap((pid) => ['/PID', String(pid)])]);
  };
  return {
    seesMarkers: false,
    spawnTimeSlackMs: 2000,
    keepAwakeCommand: powershell(STAY_AWAKE),
    epoch: () => '',
    spawnTimeOf: () => Date.now(),
    startTimeOf(pid) {
      const script = `Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}' | ForEach-Object { ${STARTED_AT} }`;
      return /^\d+$/.exec(commands.runSync(powershell(script)).trim())?.[0] ?? null;
    },
    shellCommand: (text) => [env.ComSpec ?? `${system32}\\cmd.exe`, ...SHELL_FLAGS, `"${text}"`],
    spawnOptions: (command) => ({
      detached: false,
      // cmd.exe does not understand the quoting that Node gives to arguments.
      windowsVerbatimArguments: SHELL_FLAGS.every((flag, index) => command[index + 1] === flag),
    }),
    privateSocket: (key) => `\\\\.\\pipe\\ralph-loop-${shortHash(`${env.USERNAME ?? ''}\0${key}`)}`,
    async listProcesses() {
      const row = `'{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ${STARTED_AT}`;
      const script = `Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ${row} }`;
      const found = parseListing(await commands.run(powershell(script)));
      if (found.length === 0) throw new Error('PowerShell listed no process.');
      return found;
    },
    end: taskkill,
    endGroup: (pid) => taskkill([pid]),
  };
}

function parseListing(output: string): ProcessInfo[] {
  return [...output.matchAll(/^(\d+) (\d+) (\d+)\s*$/gm)].map(([, pid, parent, startedAt]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(parent),
    startedAt: Number(startedAt),
    marked: false,
  }));
}

// A real VS Code: code-server on loopback, and a headless Chromium that resolves no host name.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { findEditor } from '../../../scripts/editor-setup.mjs';
import { bareEnvironment } from './home.mjs';
import { trackProcesses } from './processes.mjs';
import { PATIENCE_MS, until } from './until.mjs';

const SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'files.autoSave': 'off',
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.reduceMotion': 'on',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.quickOpen.closeOnFocusLost': false,
  'security.workspace.trust.startupPrompt': 'never',
  // Keeps the terminal's text in the DOM.
  'terminal.integrated.gpuAcceleration': 'off',
};

const BROWSER_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export async function startServer({ vsix, trusted = true, settings = {}, scale = 1 } = {}) {
  const programs = findEditor();
  if (!programs.codeServer || !programs.chromium) {
    throw new Error('The editor tests need code-server and Chromium. Run "npm test", or set CODE_SERVER and CHROMIUM.');
  }
  const codeServer = fs.realpathSync(programs.codeServer);
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'editor-')));
  const env = bareEnvironment(home);
  const processes = trackProcesses();
  let browser;
  const cleanUp = () => {
    process.off('exit', cleanUp).off('SIGINT', abort).off('SIGTERM', abort);
    processes.killAll();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  const abort = (signal) => process.exit(128 + os.constants.signals[signal]);
  process.on('exit', cleanUp).on('SIGINT', abort).on('SIGTERM', abort);
  const close = async () => {
    processes.add();
    await browser?.close().catch(() => undefined);
    cleanUp();
  };

  const run = (...args) => {
    const folders = [
      '--config',
      `${home}/config.yaml`,
      '--user-data-dir',
      `${home}/data`,
      '--extensions-dir',
      `${home}/extensions`,
    ];
    const child = spawn(codeServer, [...folders, '--disable-telemetry', '--disable-update-check', ...args], {
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
      // conda-forge's launcher needs the Node beside it.
      env: { ...env, PATH: `${path.dirname(codeServer)}:${env.PATH}`, EXTENSIONS_GALLERY: '{}', TMPDIR: home },
    });
    processes.add(child.pid);
    const result = { log: '', ended: false };
    result.code = once(child, 'close').then(([code]) => ((result.ended = true), code));
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (result.log += chunk));
    return result;
  };

  try {
    fs.mkdirSync(`${home}/data/User`, { recursive: true });
    fs.writeFileSync(`${home}/data/User/settings.json`, JSON.stringify({ ...SETTINGS, ...settings }));
    fs.writeFileSync(`${home}/config.yaml`, 'bind-addr: 127.0.0.1:0\nauth: none\ndisable-proxy: true\n');
    if (vsix) {
      // The launcher splits its arguments at spaces.
      fs.copyFileSync(vsix, `${home}/extension.vsix`);
      const install = run('--install-extension', `${home}/extension.vsix`);
      if ((await install.code) !== 0) throw new Error(`Could not install the extension:\n${install.log}`);
    }
    const server = run(...(trusted ? ['--disable-workspace-trust'] : []));
    const addressOf = () => server.log.match(/listening on http:\/\/(127\.0\.0\.1:\d+)/)?.[1];
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    browser = await chromium.launch({ executablePath: programs.chromium, args: BROWSER_ARGS, ...signals });
    await until(() => addressOf() || server.ended, { what: 'code-server to listen' });
    if (server.ended) throw new Error(`code-server did not start:\n${server.log}`);

    const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, deviceScaleFactor: scale });
    context.setDefaultTimeout(PATIENCE_MS);
    return { address: addressOf(), context, home, env, processes, close };
  } catch (error) {
    await close();
    throw error;
  }
}

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Browser, BrowserType } from 'playwright-core';
import { UsageError } from '../../base/errors.ts';
import { optionalPeer } from '../../base/optional-peer.ts';
import { describeError } from '../../base/system-error.ts';
import { makeTemporaryFolder, removeOnExit, type Temporary } from '../../base/temporary.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
/** Where installers put a browser without adding it to the PATH. */
const USUAL_PLACES = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

/** No name or address resolves, and WebRTC may not use UDP. So what is not relayed goes nowhere. */
const NO_NETWORK = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Chromium makes a socket in its temporary folder, and does not start if that has a path of over 107 bytes. */
const LONGEST_FOLDER = 107 - '/.org.chromium.Chromium.XXXXXX/SingletonSocket'.length;

/** Opening or closing a context takes a moment, and Playwright sets it no limit. */
const FROZEN_MS = 30_000;

/** Ends a browser that does not finish `step`, which then rejects. The next page gets a new one. */
export function unlessFrozen<Result>(browser: Browser, step: Promise<Result>): Promise<Result> {
  const timer = setTimeout(() => browser.close().catch(() => {}), FROZEN_MS);
  return step.finally(() => clearTimeout(timer));
}

/** The user's Chromium. It starts with the first page, and again if it has died. */
export async function findChromium(setting = process.env.TAGSIFT_CHROMIUM || undefined) {
  const { chromium } = await optionalPeer<{ chromium: BrowserType }>('playwright-core', '`render`');
  const candidates =
    setting === undefined ? [...NAMES.flatMap(onPath), ...USUAL_PLACES] : [setting, ...onPath(setting)];
  // The PATH may name folders that we cannot read, for which stat alone would throw.
  const program = candidates.find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
  if (program === undefined) {
    const advice = '`render` needs Chromium, Chrome or Edge: install one, or name its program with `chromium`';
    throw new UsageError(setting === undefined ? advice : `there is no browser at ${setting}`);
  }
  let running: Promise<Browser> | undefined;
  return {
    browser(): Promise<Browser> {
      running ??= launch(chromium, path.resolve(program), () => (running = undefined));
      return running;
    },
    close: async () => (await running?.catch(() => undefined))?.close(),
  };
}

async function launch(chromium: BrowserType, program: string, onEnd: () => void): Promise<Browser> {
  // For what a browser that is killed leaves behind. Playwright removes its own folders when the process exits.
  const folder = browserFolder();
  try {
    const browser = await chromium.launch({
      env: { ...process.env, TMPDIR: folder.path },
      executablePath: program,
      args: [...NO_NETWORK, '--blink-settings=imagesEnabled=false'],
      // Chromium refuses to run as root with its sandbox.
      chromiumSandbox: process.getuid?.() !== 0,
      // Signals are the caller's. The browser ends when its pipe to us does.
      ...{ handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false },
    });
    return browser.on('disconnected', onEnd).on('disconnected', folder.remove);
  } catch (cause) {
    folder.remove();
    const text = describeError(cause);
    const reason = /sandboxing failed|No usable sandbox/i.test(text)
      ? 'its sandbox does not work here; allow user namespaces, or install chromium-sandbox'
      : text.split('\n')[0];
    throw new UsageError(`cannot start ${program}: ${reason}`, { cause });
  }
}

function browserFolder(): Temporary {
  const folder = makeTemporaryFolder(os.tmpdir());
  if (process.platform !== 'linux' || Buffer.byteLength(folder.path) <= LONGEST_FOLDER) return folder;
  folder.remove();
  const shorter = fs.mkdtempSync(path.join(os.tmpdir(), 'tagsift-'));
  return { path: shorter, remove: removeOnExit(shorter) };
}

function onPath(name: string): string[] {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, file));
}

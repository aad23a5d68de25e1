// Starts Varve's programs, each on a free port, and a browser to look at them.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before } from 'node:test';

import { chromium } from 'playwright-core';

/** In milliseconds. Only a failing test waits this long, so it allows for a very busy machine. */
const patience = 60000;

/** @type {import('playwright-core').Browser} */
let browser;

function findChromium() {
  const found = process.env.VARVE_CHROMIUM ?? (process.env.PATH ?? '').split(delimiter)
    .map((folder) => join(folder, 'chromium')).find(existsSync);
  assert(found, 'There is no chromium on the PATH. Set VARVE_CHROMIUM to a browser.');
  return found;
}

before(async () => {
  browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking'],
  });
});
after(() => browser.close());

/** @param {string} name */
export function program(name) {
  assert(process.env.VARVE_BIN, 'Set VARVE_BIN to the folder of varve and varve-traffic.');
  return join(process.env.VARVE_BIN, name);
}

/**
 * Runs a program until the test ends, and opens its page. An error in the page fails the test.
 * @param {import('node:test').TestContext} test
 * @param {string} name
 * @param {string[]} options
 */
export async function inspect(test, name, options) {
  const child = spawn(program(name), [...options, '--port', '0']);
  const closed = once(child, 'close');
  let output = '';
  const stop = async () => {
    child.kill('SIGINT');
    const [status] = await closed;
    return { status, output };
  };
  test.after(stop);
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
        const found = /(http:\S+)\n/.exec(output);
        if (found) {
          resolve(found[1]);
        }
      });
    }
    closed.then(() => reject(new Error(`${name} ended: ${output}`)), reject);
  });

  const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
  /** @type {string[]} */
  const errors = [];
  page.setDefaultTimeout(patience);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource')) {
      errors.push(message.text());
    }
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);

  return {
    page,
    url,
    stop,
    /** Asks the program itself, past the page. @param {string} route @returns {Promise<any>} */
    api: async (route) => (await fetch(`${url}api/${route}`)).json(),
    /** @param {string} label */
    button: (label) => page.getByRole('button', { name: label, exact: true }),
    /** @param {string} label */
    control: (label) => page.getByLabel(label, { exact: true }),
    /** @param {string} label */
    openTab: (label) => page.getByRole('tab', { name: label }).click(),
    /** Saves a picture in each theme, if VARVE_SCREENSHOTS names a folder. @param {string} view */
    async picture(view) {
      const folder = process.env.VARVE_SCREENSHOTS;
      for (const colorScheme of folder ? /** @type {const} */ (['dark', 'light']) : []) {
        await page.emulateMedia({ colorScheme });
        await page.waitForTimeout(600);
        await page.screenshot({ path: `${folder}/${view}-${colorScheme}.png` });
      }
    },
  };
}

/**
 * Tries until the assertions in `check` hold.
 * @param {() => Promise<unknown>} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + patience; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

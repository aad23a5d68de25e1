// What the panels share, and the loops that keep them up to date.
import { messageOf, post } from './api.js';
import { byId, h, render } from './dom.js';

export const state = {
  /** @type {import('./api.js').Status | null} */
  status: null,
  /** Why the status cannot be had. @type {unknown} */
  trouble: null,
  /** @type {Map<string, import('./api.js').Component>} */
  components: new Map(),
  /** The fields that can be plotted. @type {string[]} */
  numbers: [],
  /** The past tick on show, or null for the present. @type {number | null} */
  tick: null,
  /** @type {string | null} */
  selected: null,
  /** The field that the timeline plots. */
  plotted: '',
  view: 'Entities',
};

/** @type {Set<() => void>} */
const wakers = new Set();

/** @param {Partial<typeof state>} [changes] */
export function change(changes = {}) {
  Object.assign(state, changes);
  wakers.forEach((wake) => wake());
}

/**
 * Calls `refresh` again and again, one call at a time, and at once after a `change`. A slow call is
 * followed by a longer rest, so that a large world is asked less often.
 * @param {() => number} period In milliseconds.
 * @param {() => Promise<void>} refresh
 */
export async function poll(period, refresh) {
  for (;;) {
    let wake = () => {};
    const woken = new Promise((resolve) => { wake = () => resolve(null); });
    wakers.add(wake);
    const start = performance.now();
    await refresh();
    const rest = Math.min(2500, 3 * (performance.now() - start));
    const timer = setTimeout(wake, Math.max(period(), rest));
    await woken;
    clearTimeout(timer);
    wakers.delete(wake);
  }
}

document.addEventListener('visibilitychange', () => change());

export function canControl() {
  return state.status !== null && !state.status.read_only && !state.trouble;
}

export function canEdit() {
  return canControl() && state.tick === null;
}

/** @param {string} message An empty one clears the last. */
export function notify(message) {
  render(byId('notice'), message && [
    h('span', {}, message),
    h('button', { onclick: () => notify('') }, 'Dismiss'),
  ]);
}

/**
 * Sends an edit, and shows why if it fails.
 * @param {string} route
 * @param {object} [members]
 * @param {string} [valueText]
 */
export async function edit(route, members = {}, valueText = undefined) {
  try {
    const answer = await post(route, members, valueText);
    notify('');
    return answer;
  } catch (error) {
    notify(messageOf(error));
    return null;
  } finally {
    change();
  }
}

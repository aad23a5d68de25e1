// Frame times, and the schedule by system and by thread.
import { get } from './api.js';
import { h, render } from './dom.js';
import { count, seconds } from './format.js';
import { canControl, edit } from './state.js';
import { card, chart, empty, line, table } from './widgets.js';

/** @typedef {import('./api.js').System} System */

/**
 * @param {number[]} values
 * @returns {[number, number][]}
 */
function inOrder(values) {
  return values.map((value, at) => [at, value]);
}

/** @param {number[]} times */
function frameCard(times) {
  if (times.length < 2) {
    return card('Frame time', empty('No frames have been timed yet'));
  }
  const sorted = [...times].sort((left, right) => left - right);
  const at = (/** @type {number} */ share) => seconds(sorted[Math.floor(share * times.length)]);
  return card('Frame time',
    h('p', { class: 'muted' }, `Between updates: median ${at(0.5)}, 99th percentile ${at(0.99)}`),
    chart(inOrder(times), {
      label: 'Frame time', ends: [`${times.length} frames ago`, 'now'], format: seconds, from: 0,
    }));
}

/**
 * @param {System[]} systems
 * @param {number} threads
 */
function threadCard(systems, threads) {
  const lanes = Array.from({ length: threads }, (_, thread) =>
    systems.filter((system) => system.enabled && system.runs > 0 && system.thread === thread));
  const totals = lanes.map((lane) => lane.reduce((sum, system) => sum + system.last, 0));
  const longest = Math.max(...totals) || 1;
  return card('Schedule by thread',
    h('p', { class: 'muted' }, 'The last timed run of each system, on the thread that began it'),
    ...lanes.map((lane, thread) => h('div', { class: 'lane' },
      h('span', {}, `Thread ${thread}`),
      h('div', {}, lane.map((system) => h('span', {
        title: `${system.name}: ${seconds(system.last)}`,
        style: `width: ${100 * system.last / longest}%;` +
          `--hue: ${190 + 47 * systems.indexOf(system)}`,
      }, system.last > longest / 16 && system.name))),
      h('span', { class: 'number' }, seconds(totals[thread])))));
}

/** @param {System} system */
function systemRow({ name, phase, enabled, runs, last, mean, longest, samples }) {
  return [
    h('label', { class: !enabled && 'muted' }, h('input', {
      type: 'checkbox', checked: enabled, disabled: !canControl(),
      onchange: (event) =>
        edit(event.target.checked ? 'enable_system' : 'disable_system', { system: name }),
    }), name),
    phase, line(inOrder(samples), 0, Math.max(...samples)),
    seconds(last), seconds(mean), seconds(longest), count(runs),
  ];
}

const systemsPanel = h('div', { class: 'cards scroll' });

/** @type {import('./widgets.js').View} */
export const systemsView = {
  name: 'Systems',
  element: systemsPanel,
  period: 250,
  worksWithoutSnapshot: true,
  async refresh() {
    const { frame_times, systems, threads } = await get('systems');
    render(systemsPanel, frameCard(frame_times), systems.length === 0
      ? card('Systems', empty('There are no systems',
        'A program shows its own by giving the inspector its schedule.'))
      : [threadCard(systems, threads), card('Systems', table(
        ['System', 'Phase', 'Recent', '#Last', '#Mean', '#Longest', '#Runs'],
        systems.map(systemRow)))]);
  },
};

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

/** @param {import('./api.js').Answers['systems']} answer */
function threadCard({ systems, spans, threads }) {
  const title = 'Schedule by thread';
  if (spans.length === 0) {
    return card(title, empty('No tick has been timed yet'));
  }
  const length = spans.reduce((latest, span) => Math.max(latest, span.end), 0) || 1;
  const lanes = Array.from({ length: threads },
    (_, thread) => spans.filter((span) => span.thread === thread));
  return card(title,
    h('p', { class: 'muted' },
      'The latest timed tick. A parallel system is on each thread that took some of its rows. ',
      'Gaps are waits and the playback of commands.'),
    ...lanes.map((lane, thread) => h('div', { class: 'lane' },
      h('span', {}, `Thread ${thread}`),
      h('div', {}, lane.map(({ system, begin, end }) => h('span', {
        title: `${systems[system].name}: ${seconds(end - begin)}`,
        style: `left: ${100 * begin / length}%; width: ${100 * (end - begin) / length}%;` +
          `--hue: ${hueOf(system)}`,
      }, end - begin > length / 20 && systems[system].name))),
      h('span', { class: 'number' }, lane.length === 0 ? 'idle'
        : seconds(lane.reduce((sum, span) => sum + span.end - span.begin, 0))))),
    h('div', { class: 'lane axis muted' },
      h('span', {}), h('p', {}, h('span', {}, '0'), h('span', {}, seconds(length)))));
}

/** @param {number} system */
function hueOf(system) {
  return 190 + 47 * system;
}

/**
 * @param {System} system
 * @param {number} at
 */
function systemRow({ name, phase, enabled, runs, last, mean, longest, samples }, at) {
  return [
    h('label', { class: !enabled && 'muted' }, h('input', {
      type: 'checkbox', checked: enabled, disabled: !canControl(),
      onchange: (event) =>
        edit(event.target.checked ? 'enable_system' : 'disable_system', { system: name }),
    }), h('span', { class: 'swatch', style: `--hue: ${hueOf(at)}` }), name),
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
    const answer = await get('systems');
    const { frame_times, systems } = answer;
    render(systemsPanel, frameCard(frame_times), systems.length === 0
      ? card('Systems', empty('There are no systems',
        'A program shows its own by giving the inspector its schedule.'))
      : [threadCard(answer), card('Systems', table(
        ['System', 'Phase', 'Recent', '#Last', '#Mean', '#Longest', '#Runs'],
        systems.map(systemRow)))]);
  },
};

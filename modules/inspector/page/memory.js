// Memory by part, by component and by table.
import { get } from './api.js';
import { h, render } from './dom.js';
import { bytes, count } from './format.js';
import { state } from './state.js';
import { bar, card, empty, Paging, table } from './widgets.js';

/** @typedef {import('./api.js').Answers['memory']} Memory */

const paging = new Paging();
const memoryPanel = h('div', { class: 'cards scroll' });

/** @param {Memory} memory */
function partCard({ used, reserved, parts }) {
  const shown = parts.filter((part) => part.reserved > 0)
    .sort((left, right) => right.reserved - left.reserved);
  return card('By part',
    h('p', { class: 'muted' },
      `${bytes(used)} used of ${bytes(reserved)} reserved. History includes the timeline.`),
    table(['Part', '#Used', '#Reserved', ''], shown.map((part) => [
      part.name, bytes(part.used), bytes(part.reserved), bar(part.reserved / shown[0].reserved),
    ])));
}

/** @param {import('./api.js').Component[]} components */
function componentCard(components) {
  const sized = components
    .map((held) => ({ ...held, total: held.size * (held.entities + held.pairs) }))
    .sort((left, right) => right.total - left.total);
  return card('By component', sized.length === 0 ? empty('No components to show') : table(
    ['Component', 'Storage', '#Size', '#Values', '#Total', ''],
    sized.map(({ name, storage, size, entities, pairs, transient, total }) => [
      name, transient ? 'transient' : pairs ? 'pairs' : storage, size ? bytes(size) : 'tag',
      transient ? 'unknown' : count(entities + pairs), bytes(total), bar(total / sized[0].total),
    ])));
}

/** @param {Memory} memory */
function tableCard({ tables, more, total }) {
  if (total === 0) {
    return card('By table', empty('No tables to show'));
  }
  return card('By table',
    table(['Components', '#Rows', '#Total', ''], tables.map((held) => [
      h('span', { class: 'wrap' }, held.components.join(', ') || 'No components',
        held.sparse && ' (sparse)'),
      count(held.rows), bytes(held.bytes), bar(held.bytes / tables[0].bytes),
    ])),
    (more || paging.offset > 0) && paging.controls({ total, more }, 'Tables'));
}

/** @type {import('./widgets.js').View} */
export const memoryView = {
  name: 'Memory',
  element: memoryPanel,
  period: 1000,
  worksWithoutSnapshot: true,
  async refresh() {
    const { tick } = state;
    const memory = await get('memory', { ...paging, tick });
    const components = state.status?.problem ? [] : (await get('components', { tick })).components;
    render(memoryPanel, partCard(memory), tableCard(memory), componentCard(components));
  },
};

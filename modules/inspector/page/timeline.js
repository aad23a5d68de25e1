// One field over time, and what changed between two ticks.
import { get, isRefusal } from './api.js';
import { h, render } from './dom.js';
import { bytes, count, counted } from './format.js';
import { change, state } from './state.js';
import { card, chart, empty, link, options, Paging, table } from './widgets.js';

const paging = new Paging();
const seriesPanel = h('div');
const changesPanel = h('div');

/** The tick to compare with. Null stands for the one before that on show. @type {number | null} */
let pinned = null;
let onlySelected = true;
let lastDiff = { asked: '', goodUntil: 0 };

async function seriesCard() {
  const { selected: entity, status } = state;
  const title = 'A field over time';
  if (!entity) {
    return card(title, empty('No entity is selected', 'Select one to plot any of its numbers.'));
  }
  if (!state.numbers.includes(state.plotted)) {
    const { components } = await get('entity', { entity, tick: state.tick });
    state.plotted = components.flatMap(({ name }) => state.components.get(name)?.numbers ?? [])[0];
  }
  const field = state.plotted;
  const points = field ? (await get('series', { entity, field })).points : [];
  const ends = [points[0], points.at(-1)].map((point) => `tick ${count(point?.[0] ?? 0)}`);
  return card(title,
    h('div', { class: 'pickers' },
      h('select',
        { 'aria-label': 'Field', onchange: (event) => change({ plotted: event.target.value }) },
        options(state.numbers, field)),
      h('span', { class: 'muted' }, `of ${entity}, in ${counted(points.length, 'recorded tick')} `,
        `that take ${bytes(status?.timeline_bytes ?? 0)}`)),
    points.some(([, value]) => value !== null)
      ? chart(points, { label: field, ends: [ends[0], ends[1]], mark: state.tick })
      : empty(`${entity} has no such number at any recorded tick`));
}

/** @param {import('./api.js').Change} difference */
function changeRow({ entity, kind, component, target, fields = [] }) {
  return [
    entity ? link(entity) : 'Resource', component, kind.replace('_', ' '),
    h('div', { class: 'mono' }, target, fields.map(({ path, before, after }) => h('div', {},
      path && `${path}: `,
      h('del', {}, before || 'none'), ' → ', h('ins', {}, after || 'none')))),
  ];
}

/**
 * @param {number[]} ticks
 * @param {string} to
 */
function changeControls(ticks, to) {
  const restart = () => {
    paging.offset = 0;
    change();
  };
  return h('div', { class: 'pickers' },
    h('label', {}, 'From', h('select', {
      onchange: (event) => {
        pinned = event.target.value === '' ? null : Number(event.target.value);
        restart();
      },
    }, h('option', { value: '', selected: pinned === null }, 'the record before'),
    ticks.map((tick) => h('option',
      { value: tick, selected: tick === pinned, 'data-key': tick }, `tick ${count(tick)}`)))),
    h('span', {}, `to ${to}`),
    h('label', {}, h('input', {
      type: 'checkbox', checked: onlySelected && !!state.selected, disabled: !state.selected,
      onchange: (event) => {
        onlySelected = event.target.checked;
        restart();
      },
    }), 'Only the selected entity'));
}

async function refreshChanges() {
  const ticks = state.status?.timeline ?? [];
  pinned = pinned !== null && ticks.includes(pinned) ? pinned : null;
  const entity = onlySelected ? state.selected : null;
  // A diff reads all that changed, so the same one is asked for seldom.
  const asked = JSON.stringify([pinned, state.tick, entity, paging]);
  const start = performance.now();
  if (asked === lastDiff.asked && start < lastDiff.goodUntil) {
    return;
  }
  const shown = state.tick ?? state.status?.tick ?? 0;
  const from = pinned ?? ticks.findLast((tick) => tick < shown);
  const answer = from === undefined ? null
    : await get('diff', { from, to: state.tick, entity, ...paging });
  lastDiff = { asked, goodUntil: start + Math.max(1000, 10 * (performance.now() - start)) };
  render(changesPanel, card('Changes',
    changeControls(ticks, state.tick === null ? 'the present' : `tick ${count(state.tick)}`),
    ...!answer ? [empty('No earlier tick is recorded', 'The timeline fills as the world changes.')]
      : answer.total === 0 ? [empty(`Nothing changed since tick ${count(from ?? 0)}`)]
        : [table(['Entity', 'Component', 'Change', 'Values'], answer.changes.map(changeRow)),
          paging.controls(answer, 'Changes')]));
}

/** @type {import('./widgets.js').View} */
export const timelineView = {
  name: 'Timeline',
  element: h('div', { class: 'cards scroll' }, seriesPanel, changesPanel),
  period: 300,
  async refresh() {
    render(seriesPanel, await seriesCard().catch((error) => isRefusal(error, 'not_found', 'failed')
      ? card('A field over time', empty('Nothing to plot', error.message))
      : Promise.reject(error)));
    await refreshChanges();
  },
};

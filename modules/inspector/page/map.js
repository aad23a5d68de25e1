// Any two numeric fields, plotted against each other.
import { get, isRefusal } from './api.js';
import { h, render } from './dom.js';
import { count, counted } from './format.js';
import { Plot } from './plot.js';
import { QueryBox } from './query_box.js';
import { change, state } from './state.js';
import { empty, options } from './widgets.js';

const axes = { x: '', y: '' };
let where = '';
let moves = 0;

const plot = new Plot((id) => change({ selected: id }), () => {
  clearTimeout(moves);
  moves = window.setTimeout(change, 80);
});
const pickers = h('div', { class: 'pickers' });
const cover = h('div', { class: 'cover' });
const summary = h('span', { id: 'map-summary' });
const filter = new QueryBox('Filter', 'Filter with a query', (text) => {
  where = text;
  change();
});

function refit() {
  plot.fit();
  change();
}

// It starts with the first pair of fields that are called x and y.
function chooseAxes() {
  const { numbers } = state;
  if (!numbers.includes(axes.x) || !numbers.includes(axes.y)) {
    const partner = (/** @type {string} */ name) => name.replace(/\.x$/, '.y');
    const x = numbers.find((name) => name.endsWith('.x') && numbers.includes(partner(name)));
    Object.assign(axes, x ? { x, y: partner(x) } : { x: numbers[0], y: numbers[1] ?? numbers[0] });
    plot.fit();
  }
}

/** @param {'x' | 'y'} axis */
function picker(axis) {
  return h('label', {}, axis.toUpperCase(), h('select', {
    'aria-label': `${axis.toUpperCase()} axis`,
    onchange: (event) => {
      axes[axis] = event.target.value;
      refit();
    },
  }, options(state.numbers, axes[axis])));
}

async function fetchPoints() {
  const asked = { ...axes, where: where.trim() && where || null, ...plot.window, tick: state.tick };
  const wasFitted = !plot.window;
  const { points, total, sampled, entity } = await get('map', { ...asked, entity: state.selected });
  if (asked.x !== axes.x || asked.y !== axes.y || wasFitted !== !plot.window) {
    return;
  }
  plot.selected = entity ?? null;
  plot.show(points);
  render(summary, sampled
    ? `A sample of ${count(points.length)} from about ${count(total)}. Zoom in for more.`
    : counted(total, 'entity', 'entities'));
  render(cover, !points.length && empty('No entity here has both fields'));
}

/** @type {import('./widgets.js').View} */
export const mapView = {
  name: 'Map',
  element: h('div', { class: 'panel' },
    h('div', { class: 'toolbar' }, pickers, filter.element, h('button', { onclick: refit }, 'Fit')),
    h('div', { class: 'plot' }, plot.canvas, cover),
    h('div', { class: 'paging' }, summary,
      h('span', { class: 'help' }, 'Drag to pan, scroll to zoom, click to select'))),
  period: 100,
  async refresh() {
    if (state.numbers.length === 0) {
      render(cover, empty('There are no numeric fields', 'Declare some with VARVE_REFLECT.'));
      return;
    }
    chooseAxes();
    render(pickers, picker('x'), picker('y'));
    try {
      await fetchPoints();
    } catch (error) {
      if (where && isRefusal(error, 'invalid_query', 'limit_reached', 'too_large')) {
        filter.showProblem(error, where);
        where = '';
      } else if (isRefusal(error, 'not_found', 'failed', 'limit_reached')) {
        plot.show([]);
        render(cover, empty('These fields cannot be plotted', error.message));
      } else {
        throw error;
      }
    }
  },
};

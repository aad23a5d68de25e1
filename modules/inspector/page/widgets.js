// Small parts that several panels use.
import { h, svg } from './dom.js';
import { count, real } from './format.js';
import { change } from './state.js';

/**
 * @typedef {import('./dom.js').Child} Child
 * @typedef {object} View
 * @property {string} name
 * @property {HTMLElement} element
 * @property {number} period Milliseconds between refreshes.
 * @property {() => Promise<void>} refresh
 * @property {boolean} [worksWithoutSnapshot]
 */

/**
 * @param {string} title
 * @param {string} [advice]
 */
export function empty(title, advice) {
  return h('div', { class: 'empty', 'data-key': 'empty' },
    h('strong', {}, title), advice && h('p', {}, advice));
}

/** @param {import('./api.js').Label} entity */
export function link({ id, name, hint }) {
  return h('button', { class: 'link', title: hint, onclick: () => change({ selected: id }) },
    name || id);
}

/** @param {KeyboardEvent & {target: HTMLInputElement}} event */
export function undoOnEscape({ key, target }) {
  if (key === 'Escape') {
    target.value = target.defaultValue;
  }
}

/**
 * @param {string[]} names
 * @param {string} chosen
 */
export function options(names, chosen) {
  return names.map((name) => h('option', { value: name, selected: name === chosen }, name));
}

/**
 * @param {string[]} headings One that starts with "#" is over numbers.
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const classOf = (/** @type {number} */ column) => headings[column].startsWith('#') && 'number';
  return h('table', {},
    h('thead', {}, h('tr', {}, headings.map((heading, column) =>
      h('th', { scope: 'col', class: classOf(column) }, heading.replace(/^#/, ''))))),
    h('tbody', {}, rows.map((cells) =>
      h('tr', {}, cells.map((cell, column) => h('td', { class: classOf(column) }, cell))))));
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export function card(title, ...content) {
  return h('section', { class: 'card', 'data-key': title }, h('h2', {}, title), content);
}

/** @param {number} share From 0 to 1. */
export function bar(share) {
  return h('div', { class: 'bar' }, h('div', { style: `width: ${100 * (share || 0)}%` }));
}

/** The position in a paged list. */
export class Paging {
  offset = 0;
  limit = 50;

  /**
   * @param {{total: number, more: boolean, exact?: boolean}} page
   * @param {string} noun
   */
  controls({ total, more, exact = true }, noun) {
    const turn = (/** @type {number} */ pages) => () => {
      this.offset = Math.max(0, Math.min(total, this.offset + pages * this.limit));
      change();
    };
    const last = Math.min(total, this.offset + this.limit);
    return h('div', { class: 'paging', 'data-key': 'paging' },
      h('span', {}, `${noun} ${count(Math.min(last, this.offset + 1))} to ${count(last)} of `,
        `${exact ? '' : 'at least '}${count(total)}`),
      h('button', { disabled: this.offset === 0, onclick: turn(-1) }, 'Previous'),
      h('button', { disabled: !more, onclick: turn(1) }, 'Next'));
  }
}

/**
 * A line through points, which breaks at a null. It stretches to fill its box.
 * @param {[number, number | null][]} points In the order of x.
 * @param {number} low
 * @param {number} high
 * @param {number | null} [mark] An x to draw a rule at.
 */
export function line(points, low, high, mark = null) {
  const first = points[0]?.[0] ?? 0;
  const width = (points.at(-1)?.[0] ?? 0) - first || 1;
  const across = (/** @type {number} */ x) => (100 * (x - first) / width).toFixed(2);
  const up = (/** @type {number} */ y) => (high > low ? 97 - 94 * (y - low) / (high - low) : 50);
  const path = points.map(([x, y], at) => y === null ? ''
    : `${(points[at - 1]?.[1] ?? null) === null ? 'M' : 'L'}${across(x)} ${up(y).toFixed(2)}h0`);
  return svg('svg',
    { class: 'line', viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': true },
    svg('path', { d: path.join('') }),
    mark !== null && svg('path', { class: 'mark', d: `M${across(mark)} 0v100` }));
}

/**
 * A line with its axes.
 * @param {[number, number | null][]} points
 * @param {{label: string, ends: [string, string], format?: (y: number) => string, from?: number,
 *     mark?: number | null}} style
 */
export function chart(points, { label, ends, format = real, from = Infinity, mark }) {
  const values = points.flatMap(([, y]) => y ?? []);
  const low = Math.min(from, ...values);
  const high = Math.max(low, ...values);
  const spans = (/** @type {string[]} */ texts) => texts.map((text) => h('span', {}, text));
  return h('div', {
    class: 'chart', role: 'img', 'data-key': 'chart',
    'aria-label': `${label}, from ${format(low)} to ${format(high)}`,
  },
  h('div', { class: 'y' }, spans([high, (low + high) / 2, low].map(format))),
  line(points, low, high, mark),
  h('div', { class: 'x' }, spans(ends)));
}

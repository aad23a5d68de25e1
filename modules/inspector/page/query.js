// Text queries and their results.
import { get, isRefusal } from './api.js';
import { h, render } from './dom.js';
import { brief } from './format.js';
import { QueryBox } from './query_box.js';
import { change, state } from './state.js';
import { empty, link, Paging, table } from './widgets.js';

let text = '';
// A query that has failed is not sent again until it is submitted again.
let hasFailed = false;
const paging = new Paging();
const results = h('div', { class: 'results' });
const box = new QueryBox('Query', 'Position, Velocity, !Frozen, (Likes, $friend)', (typed) => {
  text = typed;
  hasFailed = false;
  paging.offset = 0;
  change();
});

/** @param {import('./api.js').QueryId} id */
function idCell(id) {
  return typeof id === 'string' ? id : id && link(id);
}

/** @param {import('./api.js').QueryField | null} field */
function fieldCell(field) {
  if (!field) {
    return h('span', { class: 'muted' }, '–');
  }
  const value = 'value' in field ? ` ${brief(field.value)}` : !field.target && field.component;
  return h('span', { class: 'mono' }, idCell(field.target), value);
}

function examples() {
  const [first, second] = [...state.components.values()]
    .filter(({ name, entities }) => entities > 0 && /^(?!flecs\.|varve\.)[\w.]+$/.test(name))
    .sort((left, right) => right.entities - left.entities).map(({ name }) => name);
  const texts = [first, second && `${first}, ${second}`, '(ChildOf, $parent)', 'Prefab'];
  return h('div', { class: 'empty' },
    h('strong', {}, 'Type a query and press Enter'),
    h('p', {}, 'Tab completes a name. Or try one of these:'),
    h('div', { class: 'examples' }, texts.map((example) => example &&
      h('button', { class: 'mono', onclick: () => box.submit(example) }, example))));
}

/** @param {import('./api.js').Answers['query']} answer */
function resultTable(answer) {
  const headings = ['Entity', ...answer.variables.map((name) => `$${name}`),
    ...answer.terms.map((term) => ` ${term}`)];
  return [
    h('div', { class: 'scroll' }, table(headings, answer.rows.map((row) =>
      [idCell(row.entity), ...row.variables.map(idCell), ...row.fields.map(fieldCell)]))),
    paging.controls(answer, 'Rows'),
  ];
}

/** @type {import('./widgets.js').View} */
export const queryView = {
  name: 'Query',
  element: h('div', { class: 'panel' },
    h('div', { class: 'toolbar' }, box.element,
      h('button', { class: 'primary', onclick: () => box.submit() }, 'Run')),
    results),
  period: 500,
  async refresh() {
    const sent = text;
    if (!sent.trim()) {
      render(results, examples());
    }
    if (!sent.trim() || hasFailed) {
      return;
    }
    try {
      const answer = await get('query', { text: sent, ...paging, tick: state.tick });
      render(results, answer.total ? resultTable(answer) : empty('Nothing matches this query'));
    } catch (error) {
      if (!isRefusal(error, 'invalid_query', 'limit_reached', 'too_large', 'answer_too_large')) {
        throw error;
      }
      if (sent === text) {
        hasFailed = true;
        box.showProblem(error, sent);
        render(results, empty('No results', 'Change the query, and press Enter.'));
      }
    }
  },
};

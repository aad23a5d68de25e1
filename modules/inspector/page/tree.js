// The entity tree. Each list of siblings is fetched a page at a time.
import { get, isRefusal } from './api.js';
import { h, render } from './dom.js';
import { count, counted } from './format.js';
import { canEdit, change, edit, state } from './state.js';
import { empty } from './widgets.js';

/**
 * An entity, or else a row that turns its parent's page.
 * @typedef {{key: string, parent: string, depth: number,
 *     entity?: import('./api.js').Label & {children: number}, turn?: number}} TreeRow
 */

const limit = 100;
const top = '';

/** The offset of each open list, by its parent's id. */
const open = new Map([[top, 0]]);
/** @type {TreeRow[]} */
let rows = [];
let cursor = '';

const search = h('input', {
  type: 'search', 'aria-label': 'Search entities', spellcheck: 'false',
  placeholder: 'Search by name, id, prefab or component',
  oninput: () => {
    open.set(top, 0);
    change();
  },
  onkeydown: (event) => {
    if ((event.key === 'ArrowDown' || event.key === 'Enter') && rows.length) {
      event.preventDefault();
      tree.focus();
      moveTo(rows[0]);
    }
  },
});
const spawn = h('button', {
  onclick: async () => change({ selected: (await edit('spawn'))?.entity ?? state.selected }),
}, 'Spawn');
const tree = h('div', {
  class: 'tree scroll', role: 'tree', 'aria-label': 'Entities', tabindex: 0, onkeydown: onTreeKey,
});

/**
 * @param {string} parent
 * @param {number} depth
 * @returns {Promise<TreeRow[]>}
 */
async function fetchRows(parent, depth) {
  const offset = open.get(parent) ?? 0;
  const which = parent === top ? { search: search.value.trim() || null } : { parent };
  const page = await get('entities', { ...which, offset, limit, tick: state.tick });
  /** @type {TreeRow[]} */
  const found = offset > 0 ? [{ key: `before-${parent}`, parent, depth, turn: -1 }] : [];
  for (const entity of page.entities) {
    found.push({ key: `${parent}-${entity.id}`, parent, depth, entity });
    if (entity.children > 0 && open.has(entity.id)) {
      found.push(...await fetchRows(entity.id, depth + 1).catch((error) =>
        isRefusal(error, 'not_found') ? [] : Promise.reject(error)));
    }
  }
  return page.more ? [...found, { key: `after-${parent}`, parent, depth, turn: 1 }] : found;
}

/** @param {TreeRow | undefined} row */
function moveTo(row) {
  if (row) {
    cursor = row.key;
    change({ selected: row.entity?.id ?? state.selected });
    renderTree();
    document.getElementById(`row-${cursor}`)?.scrollIntoView({ block: 'nearest' });
  }
}

/** @param {TreeRow} row */
function activate({ entity, parent, turn = 0 }) {
  if (!entity) {
    open.set(parent, Math.max(0, (open.get(parent) ?? 0) + turn * limit));
    cursor = `${turn > 0 ? 'before' : 'after'}-${parent}`;
    if (parent === top) {
      tree.scrollTop = turn > 0 ? 0 : tree.scrollHeight;
    }
  } else if (!open.delete(entity.id)) {
    open.set(entity.id, 0);
  }
  change();
}

/** @param {KeyboardEvent} event */
function onTreeKey(event) {
  const at = rows.findIndex((row) => row.key === cursor);
  const row = rows[at];
  const isOpen = row?.entity && row.entity.children > 0 && open.has(row.entity.id);
  const action = {
    ArrowDown: () => moveTo(rows[at + 1]),
    ArrowUp: () => moveTo(rows[at - 1]),
    Home: () => moveTo(rows[0]),
    End: () => moveTo(rows.at(-1)),
    ArrowRight: () => (isOpen ? moveTo(rows[at + 1]) : row?.entity && activate(row)),
    ArrowLeft: () =>
      (isOpen ? activate(row) : moveTo(rows.find((other) => other.entity?.id === row?.parent))),
    Enter: () => row && activate(row),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

/** @param {TreeRow} row */
function renderRow(row) {
  const { entity, turn = 0 } = row;
  const attributes = {
    id: `row-${row.key}`, 'data-key': row.key, role: 'treeitem', 'aria-level': row.depth + 1,
    class: row.key === cursor && 'cursor', style: `--depth: ${row.depth}`,
  };
  if (!entity) {
    const first = (open.get(row.parent) ?? 0) + turn * limit + 1;
    return h('div', { ...attributes, onclick: () => activate(row) }, h('span', { class: 'twisty' }),
      h('span', { class: 'link' }, `${turn > 0 ? 'Next' : 'Previous'}, from ${count(first)}`));
  }
  const hasChildren = entity.children > 0;
  return h('div', {
    ...attributes, 'aria-selected': entity.id === state.selected, onclick: () => moveTo(row),
    'aria-expanded': hasChildren ? open.has(entity.id) : undefined,
  },
  h('span', { class: 'twisty', onclick: () => activate(row) }),
  h('span', { class: entity.name ? 'name' : 'name mono' }, entity.name || entity.id),
  h('span', { class: 'hint' }, entity.hint),
  hasChildren && h('span', { class: 'tag' }, counted(entity.children, 'child', 'children')),
  entity.name && h('span', { class: 'muted mono' }, entity.id));
}

function renderTree() {
  tree.setAttribute('aria-activedescendant', `row-${cursor}`);
  render(tree, rows.length ? rows.map(renderRow) : search.value
    ? empty('No entity matches', 'Try an id such as 42v1, or part of a name or a component.')
    : empty('The world has no entities'));
}

/** @type {import('./widgets.js').View} */
export const treeView = {
  name: 'Entities',
  element: h('div', { class: 'panel' }, h('div', { class: 'toolbar' }, search, spawn), tree),
  period: 1000,
  async refresh() {
    spawn.disabled = !canEdit();
    rows = await fetchRows(top, 0);
    renderTree();
  },
};

// The side panel: the selected entity, or the resources while there is none.
import { get, isRefusal } from './api.js';
import { byId, h, render } from './dom.js';
import { valueRows } from './editor.js';
import { brief, bytes, count, counted } from './format.js';
import { canEdit, change, edit, state } from './state.js';
import { empty, link, options } from './widgets.js';

/** @typedef {import('./api.js').Entity} Entity */

/** The entity whose destruction waits for a second click. @type {string | null} */
let doomed = null;

/**
 * @param {{size: number, type: import('./api.js').Type | null} | undefined} described
 * @param {import('./api.js').Valued} held
 * @param {import('./editor.js').Owner} owner
 */
function valueBody(described, { value, cut }, owner) {
  if (value === undefined || !described?.type) {
    return !!described?.size && h('p', { class: 'note' },
      `${bytes(described.size)}, with no declared fields. VARVE_REFLECT shows them.`);
  }
  return [...valueRows(described.type, value, { ...owner, cut }),
    cut && h('p', { class: 'note' }, 'This value is too large to show whole.')];
}

/**
 * @param {string} entity
 * @param {import('./api.js').Held} held
 */
function componentSection(entity, held) {
  const { name, enabled, shared } = held;
  const component = state.components.get(name);
  const target = { entity, component: name };
  const disabled = !canEdit() || shared;
  return h('section', { class: enabled ? 'block' : 'block off', 'data-key': name },
    h('div', { class: 'block-title' },
      h('input', {
        type: 'checkbox', checked: enabled, disabled, 'aria-label': `${name} is enabled`,
        onchange: (event) => edit(event.target.checked ? 'enable' : 'disable', target),
      }),
      h('h3', {}, name),
      shared && h('span', { class: 'tag', title: 'An edit gives this entity its own value' },
        'shared by its prefab'),
      h('button', {
        class: 'quiet', disabled, 'aria-label': `Remove ${name}`, title: 'Remove',
        onclick: () => edit('remove', target),
      }, '×')),
    valueBody(component, held, {
      name,
      numbers: component?.numbers,
      write: canEdit() ? (path, json) => edit('set', { ...target, path }, json) : undefined,
    }));
}

/**
 * @param {string} title
 * @param {(import('./api.js').Label & import('./api.js').Valued)[]} entities
 */
function linkRow(title, entities, total = entities.length) {
  return h('div', { class: 'field links', 'data-key': title }, h('span', { title }, title),
    h('div', {},
      entities.map((other) =>
        h('span', {}, link(other), 'value' in other && ` (${brief(other.value)})`)),
      total > entities.length &&
        h('span', { class: 'muted' }, `and ${count(total - entities.length)} more`)));
}

/**
 * @param {Entity} entity
 * @param {import('./api.js').Label[]} children
 */
function linkSection(entity, children) {
  const rows = [
    entity.parent && linkRow('Parent', [entity.parent]),
    entity.prefab && linkRow('Prefab', [entity.prefab]),
    children.length > 0 && linkRow('Children', children, entity.children),
    ...entity.targets.filter((links) => links.relation !== 'varve::IsA' || links.total > 1)
      .map((links) => linkRow(`${links.relation} →`, links.entities, links.total)),
    ...entity.sources.map((links) => linkRow(`${links.relation} ←`, links.entities, links.total)),
  ].filter(Boolean);
  return rows.length > 0 && h('section', { class: 'block', 'data-key': ' links' }, rows);
}

/** @param {Entity} entity */
function actions({ id, components }) {
  const disabled = !canEdit();
  const has = (/** @type {string} */ name) => components.some((held) => held.name === name);
  const addable = [...state.components.values()]
    .flatMap(({ name, pairs, transient }) => (has(name) || pairs || transient ? [] : name)).sort();
  const spawn = (/** @type {object} */ how) => async () =>
    change({ selected: (await edit('spawn', how))?.entity ?? id });
  const destroy = async () => {
    const isSure = doomed === id;
    doomed = isSure ? null : id;
    change(isSure && await edit('destroy', { entity: id }) ? { selected: null } : {});
  };
  return h('div', { class: 'actions' },
    h('select', {
      'aria-label': 'Add a component', disabled,
      onchange: (event) => edit('add', { entity: id, component: event.target.value }),
    }, h('option', { value: '' }, 'Add a component…'), options(addable, '')),
    has('varve::Prefab')
      ? h('button', { disabled, onclick: spawn({ prefab: id }) }, 'Instantiate')
      : h('button', { disabled, onclick: spawn({ parent: id }) }, 'Spawn child'),
    h('button', { class: 'danger', disabled, onclick: destroy },
      doomed === id ? 'Really destroy?' : 'Destroy'));
}

/** @param {Entity} entity */
function titleRow({ id, name, path }) {
  const close = () => change({ selected: null });
  return h('div', { class: 'detail-title' },
    h('h2', { class: 'mono' }, id),
    h('input', {
      value: name, placeholder: 'No name', 'aria-label': 'Name', title: path, readonly: !canEdit(),
      onchange: (event) => edit('rename', { entity: id, name: event.target.value }),
    }),
    h('button', { class: 'quiet', 'aria-label': 'Close', onclick: close }, '×'));
}

/** @param {string} id */
async function entityPanel(id) {
  const { tick } = state;
  const entity = await get('entity', { entity: id, tick });
  const children = entity.children === 0 ? []
    : (await get('entities', { parent: id, limit: 20, tick })).entities;
  return h('div', { 'data-key': id },
    h('div', { class: 'pinned' }, titleRow(entity),
      tick !== null && h('p', { class: 'as-of' }, `As it was at tick ${count(tick)}`)),
    actions(entity),
    linkSection(entity, children),
    entity.components.map((held) => componentSection(id, held)),
    entity.components.length === 0 && empty('No components'));
}

async function resourcePanel() {
  const { resources } = await get('resources', { tick: state.tick });
  return h('div', { 'data-key': 'resources' },
    empty('No entity is selected', 'Pick one in the tree, in a query or on the map.'),
    resources.length > 0 &&
      h('div', { class: 'detail-title' }, h('h2', {}, counted(resources.length, 'resource'))),
    resources.map((resource) => h('section', { class: 'block', 'data-key': resource.name },
      h('div', { class: 'block-title' }, h('h3', {}, resource.name)),
      valueBody(resource, resource, { name: resource.name }))));
}

export async function refreshDetail() {
  const { selected, tick } = state;
  if (doomed !== selected) {
    doomed = null;
  }
  try {
    const panel = await (selected ? entityPanel(selected) : resourcePanel());
    if (selected === state.selected) {
      render(byId('detail'), panel);
    }
  } catch (error) {
    if (!isRefusal(error, 'not_found')) {
      throw error;
    }
    render(byId('detail'), empty(
      `${selected} is not alive${tick === null ? '' : ` at tick ${count(tick)}`}`,
      'Move along the timeline to find a tick at which it is.'));
  }
}

// The side panel: the selected entity, or the resources while there is none.
import { get, isRefusal } from './api.js';
import { byId, h, render } from './dom.js';
import { valueRows } from './editor.js';
import { brief, bytes, count, counted } from './format.js';
import { canEdit, change, edit, notify, state } from './state.js';
import { empty, link, options, undoOnEscape } from './widgets.js';

/** @typedef {import('./api.js').Entity} Entity */

/** The entity whose destruction waits for a second click. @type {string | null} */
let doomed = null;

/** What the form that adds a component or a pair holds. */
const addition = { name: '', target: '' };
const childOf = 'ChildOf';
const isA = 'varve::IsA';

/**
 * @param {string} route
 * @param {object} members
 * @returns {import('./editor.js').Owner['write']}
 */
function writer(route, members) {
  return canEdit() ? (path, json) => edit(route, { ...members, path }, json) : undefined;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
function removeButton(label, onclick, disabled = !canEdit()) {
  return h('button', { class: 'quiet', disabled, 'aria-label': label, title: label, onclick }, '×');
}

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
      removeButton(`Remove ${name}`, () => edit('remove', target), disabled)),
    valueBody(component, held,
      { name, numbers: component?.numbers, write: writer('set', target) }));
}

/**
 * @param {string} entity
 * @param {import('./api.js').Links} links
 */
function pairSections(entity, { relation, total, entities }) {
  return entities.map((other, at) => {
    const name = `(${relation}, ${other.id})`;
    const pair = { entity, component: relation, target: other.id };
    return h('section', { class: 'block', 'data-key': name },
      h('div', { class: 'block-title' },
        h('h3', {}, `${relation} → `, link(other)),
        removeButton(`Remove ${name}`, () => edit('remove', pair))),
      valueBody(state.components.get(relation), other, { name, write: writer('set', pair) }),
      at === entities.length - 1 && total > entities.length &&
        h('p', { class: 'note' }, `And ${count(total - entities.length)} more of ${relation}.`));
  });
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
    entity.parent && h('div', { class: 'field', 'data-key': 'Parent' },
      h('span', {}, 'Parent'), h('div', {}, link(entity.parent)),
      removeButton('Detach from the parent',
        () => edit('attach', { entity: entity.id, parent: null }))),
    entity.prefab && linkRow('Prefab', [entity.prefab]),
    children.length > 0 && linkRow('Children', children, entity.children),
    ...entity.targets.filter((links) => links.relation === isA && links.total > 1)
      .map((links) => linkRow('Bases', links.entities, links.total)),
    ...entity.sources.map(({ relation, entities, total }) =>
      linkRow(relation === isA ? 'Made from it' : `${relation} ←`, entities, total)),
  ].filter(Boolean);
  return rows.length > 0 && h('section', { class: 'block', 'data-key': ' links' }, rows);
}

/**
 * Choosing from the list adds nothing yet, since arrow keys choose each name on their way.
 * @param {Entity} entity
 */
function addForm({ id }) {
  const disabled = !canEdit();
  const names = [...state.components.values()]
    .flatMap(({ name, transient }) => (transient || name === isA ? [] : name)).sort();
  const add = async () => {
    const { name } = addition;
    const target = addition.target.trim() || undefined;
    if (!name || (!target && (name === childOf || state.components.get(name)?.pairs))) {
      notify(name ? `${name} needs a target, such as 42v1.` : 'Choose what to add.');
    } else if (await (name === childOf ? edit('attach', { entity: id, parent: target })
      : edit('add', { entity: id, component: name, target }))) {
      Object.assign(addition, { name: '', target: '' });
    }
  };
  return h('div', { class: 'actions', 'data-key': 'add' },
    h('select', {
      'aria-label': 'Component to add', disabled,
      onchange: (event) => { addition.name = event.target.value; },
    }, h('option', { value: '' }, 'Component or pair…'),
    options([...new Set([...names, childOf])], addition.name)),
    h('input', {
      'aria-label': 'Target', placeholder: 'Pair’s target', value: addition.target, disabled,
      title: 'With the id of a target, it adds a pair', spellcheck: 'false',
      oninput: (event) => { addition.target = event.target.value; },
      onkeydown: (event) => event.key === 'Enter' ? add() : undefined,
    }),
    h('button', { disabled, onclick: add }, 'Add'));
}

/** @param {Entity} entity */
function actions({ id, components }) {
  const disabled = !canEdit();
  const isPrefab = components.some((held) => held.name === 'varve::Prefab');
  const spawn = (/** @type {object} */ how) => async () =>
    change({ selected: (await edit('spawn', how))?.entity ?? id });
  const destroy = async () => {
    const isSure = doomed === id;
    doomed = isSure ? null : id;
    change(isSure && await edit('destroy', { entity: id }) ? { selected: null } : {});
  };
  return h('div', { class: 'actions' },
    h('button', { disabled, onclick: spawn({ parent: id }) }, 'Spawn child'),
    isPrefab && h('button', { disabled, onclick: spawn({ prefab: id }) }, 'Instantiate'),
    h('button', { class: 'danger', disabled, onclick: destroy },
      doomed === id ? 'Really destroy?' : 'Destroy'));
}

/** @param {Entity} entity */
function titleRow({ id, name, path }) {
  const close = () => change({ selected: null });
  return h('div', { class: 'detail-title' },
    h('h2', { class: 'mono' }, id),
    h('input', {
      value: name, placeholder: 'No name', 'aria-label': 'Name', title: path ?? undefined,
      readonly: !canEdit(), onkeydown: undoOnEscape,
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
    addForm(entity),
    linkSection(entity, children),
    entity.components.map((held) => componentSection(id, held)),
    entity.targets.flatMap((links) => (links.relation === isA ? [] : pairSections(id, links))),
    entity.components.length + entity.targets.length === 0 && empty('No components'));
}

async function resourcePanel() {
  const { resources } = await get('resources', { tick: state.tick });
  return h('div', { 'data-key': 'resources' },
    empty('No entity is selected', 'Pick one in the tree, in a query or on the map.'),
    resources.length > 0 &&
      h('div', { class: 'detail-title' }, h('h2', {}, counted(resources.length, 'resource'))),
    resources.map((resource) => h('section', { class: 'block', 'data-key': resource.name },
      h('div', { class: 'block-title' }, h('h3', {}, resource.name)),
      valueBody(resource, resource,
        { name: resource.name, write: writer('set_resource', { resource: resource.name }) }))));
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

// A value as rows of controls, chosen by its type.
import { messageOf } from './api.js';
import { h } from './dom.js';
import { change, notify } from './state.js';
import { options, undoOnEscape } from './widgets.js';

/**
 * @typedef {import('./api.js').Type} Type
 * @typedef {(string | number)[]} Path
 * @typedef {object} Owner
 * @property {string} name
 * @property {boolean} [cut] Containers and strings may lack their ends, so none is written whole.
 * @property {string[]} [numbers] The fields that can be plotted.
 * @property {(path: Path, json: string) => unknown} [write] Absent if the value is read-only.
 */

/** @param {Path} path */
function pathText(path) {
  return path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
}

/**
 * Numbers go as the text that was typed, and the server parses it, so no digit is lost.
 * @param {Type} type
 * @param {any} value
 * @param {Path} path
 * @param {Owner} owner
 */
function control(type, value, path, owner) {
  const { write } = owner;
  const label = { 'aria-label': owner.name + pathText(path), title: type.name };
  const send = (/** @type {unknown} */ given) => write?.(path, JSON.stringify(given));
  if (type.kind === 'bool') {
    return h('input', {
      ...label, type: 'checkbox', checked: value, disabled: !write,
      onchange: (event) => send(event.target.checked),
    });
  }
  if (type.kind === 'enum') {
    return h('select',
      { ...label, disabled: !write, onchange: (event) => send(event.target.value) },
      options([...new Set([...type.constants ?? [], value])], value));
  }
  const isText = type.kind === 'string' || type.kind === 'char';
  const isJson = type.element !== undefined || (isText && /[\r\n]/.test(value));
  const isBytes = isText && typeof value !== 'string';
  /** @param {string} typed */
  const commit = (typed) => {
    if (!isJson) {
      return send(isText ? typed : type.kind === 'entity' && /^\s*(null)?\s*$/.test(typed)
        ? null : typed.trim());
    }
    try {
      JSON.parse(typed);
    } catch (error) {
      return notify(`That is not JSON: ${messageOf(error)}`);
    }
    return write?.(path, typed);
  };
  return h('input', {
    ...label, class: 'mono', spellcheck: 'false',
    value: isJson || isBytes ? JSON.stringify(value) : String(value),
    readonly: !write || isBytes || (owner.cut && (isJson || isText)),
    onchange: (event) => commit(event.target.value),
    onkeydown: undoOnEscape,
  });
}

/**
 * @param {Type} type
 * @param {any} value
 * @param {string} field
 * @param {Owner} owner
 */
function shortcut(type, value, field, owner) {
  if (type.kind === 'entity' && value !== null) {
    return h('button', {
      class: 'link', 'aria-label': `Go to ${field}`, onclick: () => change({ selected: value }),
    }, 'go to');
  }
  return owner.numbers?.includes(field) && h('button', {
    class: 'link', 'aria-label': `Plot ${field}`,
    onclick: () => change({ plotted: field, view: 'Timeline' }),
  }, 'plot');
}

/**
 * @param {Type} type
 * @param {any} value
 * @param {Owner} owner
 * @param {Path} [path]
 * @returns {HTMLElement[]}
 */
export function valueRows(type, value, owner, path = []) {
  const last = path.at(-1) ?? 'value';
  const field = owner.name + pathText(path);
  const row = h('div',
    { class: 'field', 'data-key': field, style: `--depth: ${Math.max(0, path.length - 1)}` },
    h('span', { title: type.name }, typeof last === 'number' ? `[${last}]` : last),
    !type.fields && [control(type, value, path, owner), shortcut(type, value, field, owner)]);

  if (type.fields) {
    const parts = type.fields.flatMap(({ name, type: part }) =>
      valueRows(part, value[name], owner, [...path, name]));
    return path.length ? [row, ...parts] : parts;
  }
  const { element } = type;
  if (!element || type.kind === 'map' || value === null) {
    return [row];
  }
  const parts = /** @type {unknown[]} */ (value).slice(0, 32);
  return [row, ...parts.flatMap((part, at) => valueRows(element, part, owner, [...path, at]))];
}

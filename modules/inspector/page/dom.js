// Makes elements, and brings those on the page up to date. Strings only ever become text nodes.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>}
 *     Attributes
 */

const handlers = ['onclick', 'onchange', 'oninput', 'onkeydown'];

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      Reflect.set(element, name, value);
    } else if (name === 'style') {
      element.style.cssText = String(value); // The content policy forbids the attribute.
    } else if (name.startsWith('aria-') ? value !== undefined : value || value === 0) {
      element.setAttribute(name, String(value));
    }
  }
  element.append(...toNodes(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
function toNodes(children) {
  return children.flat().flatMap((child) =>
    !child ? [] : [typeof child === 'string' ? new Text(child) : child]);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] One named data-key tells `render` which element this is.
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** The focused control whose value has been committed, and may follow the world again. */
let committed = /** @type {EventTarget | null} */ (null);
document.addEventListener('change', (event) => { committed = event.target; }, true);
for (const type of ['focusin', 'keydown', 'pointerdown', 'input']) {
  document.addEventListener(type, () => { committed = null; }, true);
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? `${node.tagName} ${node.getAttribute('data-key') ?? ''}` : '';
}

/**
 * @param {HTMLElement | SVGElement} old
 * @param {HTMLElement | SVGElement} made
 */
function update(old, made) {
  const isInUse = old === document.activeElement && old !== committed &&
    !old.matches('[type=range]:not(:active)');
  for (const name of new Set([...old.getAttributeNames(), ...made.getAttributeNames()])) {
    const value = made.getAttribute(name);
    if (value === old.getAttribute(name) || (name === 'value' && isInUse)) {
      continue;
    } else if (value === null) {
      old.removeAttribute(name);
    } else if (name === 'style') {
      old.style.cssText = value;
    } else {
      old.setAttribute(name, value);
    }
  }
  for (const name of handlers) {
    Reflect.set(old, name, Reflect.get(made, name));
  }
  if (old instanceof HTMLSelectElement && made instanceof HTMLSelectElement) {
    const value = isInUse ? old.value : made.value;
    if (!isInUse || old.length !== made.length) {
      render(old, [...made.childNodes]);
      old.value = value;
    }
  } else if (old instanceof HTMLInputElement && made instanceof HTMLInputElement) {
    old.checked = made.checked;
    if (!isInUse && old.value !== made.value) {
      old.value = made.value;
    }
  } else {
    render(old, [...made.childNodes]);
  }
}

/**
 * Gives `parent` these children. It keeps the elements that are there where it can, and so the
 * focus, scroll positions and what is being typed.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function render(parent, ...children) {
  const nodes = toNodes(children);
  const wanted = new Set(nodes.map(keyOf));
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const old of [...parent.childNodes]) {
    const key = keyOf(old);
    if (wanted.has(key)) {
      spare.get(key)?.push(old) ?? spare.set(key, [old]);
    } else {
      old.remove();
    }
  }
  let next = parent.firstChild;
  for (const made of nodes) {
    const old = spare.get(keyOf(made))?.shift();
    if (old instanceof HTMLElement || old instanceof SVGElement) {
      update(old, /** @type {HTMLElement} */ (made));
    } else if (old && old.nodeValue !== made.nodeValue) {
      old.nodeValue = made.nodeValue;
    }
    if (old && old === next) {
      next = old.nextSibling;
    } else {
      parent.insertBefore(old ?? made, next);
    }
  }
  [...spare.values()].flat().forEach((old) => old.remove());
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

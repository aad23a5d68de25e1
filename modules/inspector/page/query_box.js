// A text box for a query, with completion and a mark on an error.
import { h, render } from './dom.js';
import { state } from './state.js';

const keywords = ['ChildOf', 'IsA', 'Prefab', 'Disabled'];

export class QueryBox {
  /** @type {string[]} */
  #offers = [];
  #chosen = -1;
  #marks = h('div', { class: 'marks mono', 'aria-hidden': true });
  #problem = h('div', { class: 'problem', role: 'status' });

  /**
   * @param {string} label
   * @param {string} placeholder
   * @param {(text: string) => void} run
   */
  constructor(label, placeholder, run) {
    this.run = run;
    this.list = h('div', { class: 'offers mono', role: 'listbox', id: `offers-${label}` });
    this.input = h('input', {
      class: 'mono', placeholder, spellcheck: 'false', autocomplete: 'off', role: 'combobox',
      'aria-label': label, 'aria-autocomplete': 'list', 'aria-controls': this.list.id,
      'aria-expanded': false,
      oninput: () => {
        this.showProblem(null);
        this.#offer(this.#completions());
      },
      onkeydown: (event) => this.#onKey(event),
      onblur: () => this.#offer([]),
      onscroll: () => { this.#marks.scrollLeft = this.input.scrollLeft; },
    });
    // A press on an offer must not take the focus, which would close the list before the click.
    this.list.onmousedown = (event) => event.preventDefault();
    this.element = h('div', { class: 'query-box' },
      h('div', { class: 'entry' }, this.input, this.#marks, this.list), this.#problem);
  }

  /** @param {string} [text] */
  submit(text = this.input.value) {
    this.input.value = text;
    this.#offer([]);
    this.showProblem(null);
    this.run(text);
  }

  /**
   * @param {import('./api.js').ApiError | null} error
   * @param {string} [text] The query that it is about.
   */
  showProblem(error, text = '') {
    this.input.setAttribute('aria-invalid', String(error !== null));
    render(this.#marks);
    render(this.#problem, error?.message);
    const { offset, size = 0, suggestion } = error?.details ?? {};
    if (offset === undefined || text !== this.input.value) {
      return;
    }
    // The server counts bytes of UTF-8.
    const utf8 = new TextEncoder().encode(text);
    const [before, wrong, after] = [[0, offset], [offset, offset + size], [offset + size]]
      .map(([from, to]) => new TextDecoder().decode(utf8.subarray(from, to)));
    render(this.#marks, before, h('mark', {}, wrong || ' '), after);
    this.#marks.scrollLeft = this.input.scrollLeft;
    render(this.#problem, error?.message, suggestion &&
      h('button', { class: 'link', onclick: () => this.submit(before + suggestion + after) },
        `Use ${suggestion}`));
  }

  #word() {
    const before = this.input.value.slice(0, this.input.selectionStart ?? 0);
    return /[\p{L}\p{N}_.:$]*$/u.exec(before)?.[0] ?? '';
  }

  #completions() {
    const word = this.#word().toLowerCase();
    const variables = this.input.value.match(/\$\w+/g) ?? [];
    const names = [...state.components.keys()].filter((name) => !name.startsWith('varve::'));
    const found = [...new Set([...names.sort(), ...keywords, ...variables, '$this'])]
      .filter((name) => word && name !== this.#word() && name.toLowerCase().includes(word));
    const isPrefixed = (/** @type {string} */ name) => Number(name.toLowerCase().startsWith(word));
    return found.sort((left, right) => isPrefixed(right) - isPrefixed(left)).slice(0, 10);
  }

  /** @param {string[]} offers */
  #offer(offers, chosen = -1) {
    this.#offers = offers;
    this.#chosen = chosen;
    this.input.setAttribute('aria-expanded', String(offers.length > 0));
    this.input.setAttribute('aria-activedescendant', `${this.list.id}-${chosen}`);
    render(this.list, offers.map((name, at) => h('div', {
      id: `${this.list.id}-${at}`, role: 'option', 'aria-selected': at === chosen,
      onclick: () => this.#accept(name),
    }, name)));
  }

  /** @param {string} name */
  #accept(name) {
    const caret = this.input.selectionStart ?? 0;
    this.input.setRangeText(name, caret - this.#word().length, caret, 'end');
    this.#offer([]);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { length } = this.#offers;
    if (event.key === 'Enter' && this.#chosen < 0) {
      this.submit();
    } else if (length === 0) {
      return;
    } else if (event.key === 'Enter' || (event.key === 'Tab' && !event.shiftKey)) {
      this.#accept(this.#offers[Math.max(0, this.#chosen)]);
    } else if (event.key === 'ArrowDown') {
      this.#offer(this.#offers, (this.#chosen + 1) % length);
    } else if (event.key === 'ArrowUp') {
      this.#offer(this.#offers, (this.#chosen > 0 ? this.#chosen : length) - 1);
    } else if (event.key === 'Escape') {
      this.#offer([]);
    } else {
      return;
    }
    event.preventDefault();
  }
}

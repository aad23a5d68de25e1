// The shell: the tabs, the state of the connection, and the keys that work everywhere.
import { get, isRefusal, messageOf } from './api.js';
import { refreshDetail } from './detail.js';
import { byId, h, render } from './dom.js';
import { count, counted } from './format.js';
import { mapView } from './map.js';
import { memoryView } from './memory.js';
import { queryView } from './query.js';
import { renderScrubber, scrubBy } from './scrubber.js';
import { canControl, change, edit, notify, poll, state } from './state.js';
import { systemsView } from './systems.js';
import { timelineView } from './timeline.js';
import { treeView } from './tree.js';
import { empty } from './widgets.js';

const views = [treeView, queryView, mapView, systemsView, memoryView, timelineView];

function currentView() {
  return views.find((view) => view.name === state.view) ?? treeView;
}

function canPause() {
  return canControl() && state.status?.has_schedule;
}

function togglePause() {
  return canPause() && edit(state.status?.paused ? 'resume' : 'pause');
}

function step() {
  return canPause() && edit('step');
}

function toggleTheme() {
  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  root.dataset.theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  localStorage.setItem('varve-theme', root.dataset.theme);
  change();
}

/** @param {KeyboardEvent} event */
function moveTab(event) {
  const by = { ArrowLeft: views.length - 1, ArrowRight: 1 }[event.key];
  if (by) {
    const { name } = views[(views.indexOf(currentView()) + by) % views.length];
    change({ view: name });
    byId(`tab-${name}`).focus();
  }
}

function connection() {
  const { status, trouble } = state;
  if (trouble || !status) {
    return trouble ? 'Disconnected' : 'Connecting';
  }
  return !status.has_schedule ? 'Connected' : status.paused ? 'Paused' : 'Running';
}

function renderHeader() {
  const { status } = state;
  const word = connection();
  render(byId('header'),
    h('h1', {}, h('img', { src: 'icon.svg', alt: 'Varve' }), h('span', {}, status?.title)),
    h('nav', { role: 'tablist', onkeydown: moveTab }, views.map(({ name }, at) => h('button', {
      id: `tab-${name}`, role: 'tab', title: `Key: ${at + 1}`, 'aria-selected': name === state.view,
      tabindex: name === state.view ? 0 : -1, onclick: () => change({ view: name }),
    }, name))),
    h('span', { class: 'figures' },
      status && `${counted(status.entities, 'entity', 'entities')} · tick ${count(status.tick)}`),
    h('span', { id: 'connection', class: `pill ${word.toLowerCase()}` }, word),
    status?.read_only && h('span', { class: 'pill' }, 'Read-only'),
    status?.has_schedule && [
      h('button', { class: 'pause', title: 'Key: P', disabled: !canPause(), onclick: togglePause },
        status.paused ? 'Resume' : 'Pause'),
      h('button', { title: 'Key: S', disabled: !canPause(), onclick: step }, 'Step'),
    ],
    h('button', { 'data-key': 'theme', onclick: toggleTheme }, 'Theme'));
}

function bannerText() {
  if (isRefusal(state.trouble, 'disconnected') && state.status) {
    return 'The program does not answer. This is the last that it sent; the page keeps trying.';
  }
  if (state.trouble) {
    return messageOf(state.trouble);
  }
  return (state.status?.age ?? 0) > 12
    ? 'The program has stopped calling Inspector::update, so this is out of date.' : '';
}

async function refreshStatus() {
  try {
    const status = await get('status');
    const wasAway = state.trouble || !state.status;
    if (status.problem === null && wasAway) {
      await refreshComponents();
    }
    Object.assign(state, { status, trouble: null });
    document.title = `${status.title} · Varve inspector`;
    const { tick } = state;
    if (tick !== null && !status.timeline.includes(tick)) {
      change({ tick: status.timeline.find((held) => held > tick) ?? null });
      notify(`Tick ${count(tick)} has left the timeline, so a later one is on show.`);
    } else if (wasAway) {
      change();
    }
  } catch (error) {
    state.trouble = error;
    show(state.status ? currentView().element
      : empty('There is nothing to show yet', 'The page keeps trying.'));
  }
  document.body.classList.toggle('away', Boolean(state.trouble));
  document.body.classList.toggle('past', state.tick !== null);
  render(byId('banner'), bannerText());
  renderHeader();
  renderScrubber();
}

async function refreshComponents() {
  const { components, computed } = await get('components');
  state.components = new Map(components.map((component) => [component.name, component]));
  state.numbers = [...computed, ...components.flatMap((component) =>
    component.entities > 0 ? component.numbers : []).sort()];
}

/**
 * Keeps one panel up to date. While the program is away, it keeps what it shows. A hidden page asks
 * only for the status, which keeps the timeline recording while the game is in front.
 * @param {() => number} period
 * @param {() => Promise<void>} refresh
 * @param {(message: string) => void} showFailure
 */
function keepFresh(period, refresh, showFailure) {
  poll(period, async () => {
    try {
      if (state.status && !state.trouble && !document.hidden) {
        await refresh();
      }
    } catch (error) {
      if (!isRefusal(error, 'disconnected', 'missing_tick', 'busy', 'too_many_requests')) {
        showFailure(messageOf(error));
      }
    }
  });
}

/** @param {Element} element */
function show(element) {
  if (byId('view').firstChild !== element) {
    byId('view').replaceChildren(element);
    byId('view').setAttribute('aria-labelledby', `tab-${state.view}`);
  }
}

async function refreshView() {
  const view = currentView();
  if (state.status?.problem && !view.worksWithoutSnapshot) {
    show(empty('This world cannot be copied for inspection', state.status.problem));
    return;
  }
  show(view.element);
  await view.refresh();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isTyping = event.target instanceof Element &&
    event.target.matches('select, input:not([type=range], [type=checkbox])');
  // AltGr, which some layouts need for brackets, counts as Ctrl and Alt.
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) &&
    !event.getModifierState('AltGraph');
  if (isChord || event.defaultPrevented) {
    return;
  }
  if (isTyping) {
    if (event.key === 'Escape') {
      event.preventDefault();
      /** @type {HTMLElement} */ (event.target).blur();
    }
    return;
  }
  const view = views[Number(event.key) - 1];
  const action = view ? () => change({ view: view.name }) : {
    p: togglePause,
    s: step,
    '[': () => scrubBy(-1),
    ']': () => scrubBy(1),
    l: () => change({ tick: null }),
    '/': () => byId('view').querySelector('input')?.focus(),
    Escape: () => change({ selected: null }),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

const theme = localStorage.getItem('varve-theme');
if (theme) {
  document.documentElement.dataset.theme = theme;
}
document.addEventListener('keydown', onKey);
renderHeader();
show(empty('Waiting for the program'));
poll(() => (state.trouble ? 1000 : 200), refreshStatus);
keepFresh(() => 1000, refreshComponents, () => {});
keepFresh(() => currentView().period, refreshView,
  (message) => show(empty('This view cannot be shown', message)));
keepFresh(() => 200, refreshDetail,
  (message) => render(byId('detail'), empty('No details', message)));

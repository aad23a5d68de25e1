// The slider that picks the tick which every panel shows.
import { byId, h, render } from './dom.js';
import { count } from './format.js';
import { canControl, change, edit, state } from './state.js';

// The slider has one position for each recorded tick, and then one for the present.
function position() {
  const ticks = state.status?.timeline ?? [];
  return state.tick === null ? ticks.length : ticks.indexOf(state.tick);
}

/** @param {number} at */
function scrubTo(at) {
  const { status, tick: left } = state;
  change({ tick: status?.timeline[Math.max(0, at)] ?? null });
  // A running program would soon drop the tick from its timeline.
  if (left === null && state.tick !== null && canControl() && status?.has_schedule) {
    edit('pause');
  }
  renderScrubber();
}

/** @param {number} steps */
export function scrubBy(steps) {
  scrubTo(position() + steps);
}

async function resumeFromHere() {
  if (await edit('rewind', { tick: state.tick })) {
    change({ tick: null });
    if (state.status?.has_schedule) {
      await edit('resume');
    }
  }
}

export function renderScrubber() {
  const ticks = state.status?.timeline ?? [];
  const isPast = state.tick !== null;
  const now = state.tick !== null ? `Tick ${count(state.tick)}` : 'Present';
  render(byId('scrubber'),
    h('span', { class: 'muted' }, ticks.length ? `Tick ${count(ticks[0])}` : 'Nothing recorded'),
    h('input', {
      type: 'range', min: 0, max: ticks.length, value: position(),
      disabled: !ticks.length || Boolean(state.trouble),
      'aria-label': 'Tick on show', 'aria-valuetext': now, title: 'Keys: [ and ]',
      oninput: (event) => scrubTo(Number(event.target.value)),
    }),
    h('strong', { id: 'moment' }, now),
    h('button', { disabled: !isPast, title: 'Key: L', onclick: () => scrubTo(ticks.length) },
      'Back to present'),
    h('button', {
      class: 'primary', disabled: !isPast || !canControl(), onclick: resumeFromHere,
      title: 'Rewinds the world to this tick, and drops the later ones',
    }, 'Resume from here'));
}

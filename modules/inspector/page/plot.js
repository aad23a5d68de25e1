// A scatter plot on a canvas, to pan, zoom and pick points from.
import { h } from './dom.js';
import { real } from './format.js';

/**
 * @typedef {import('./api.js').Point} Point
 * @typedef {{min_x: number, max_x: number, min_y: number, max_y: number}} Bounds
 */

const margin = { left: 72, bottom: 28 };

/**
 * Round numbers in a range, about as many as asked for.
 * @param {number} low
 * @param {number} high
 * @param {number} wanted
 */
function gridValues(low, high, wanted) {
  const rough = (high - low) / Math.max(1, wanted);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: wanted + 2 }, (_, at) => (Math.ceil(low / step) + at) * step)
    .filter((value) => value <= high);
}

/** @param {number[]} values */
function paddedRange(values) {
  const [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const pad = (high - low) * 0.04 || Math.max(1, Math.abs(low) * 0.04);
  return [low - pad, high + pad];
}

export class Plot {
  /** @type {Point[]} */
  points = [];
  /** It is marked even if it is not among the points. @type {Point | null} */
  selected = null;
  /** Set once the user has panned or zoomed. @type {Bounds | null} */
  window = null;
  /** @type {Bounds | null} */
  #fitted = null;
  #dragged = 0;

  /**
   * @param {(id: string) => void} pick
   * @param {() => void} moved
   */
  constructor(pick, moved) {
    this.pick = pick;
    this.moved = moved;
    this.canvas = h('canvas', {
      tabindex: 0, role: 'application',
      'aria-label': 'Map. Arrows pan, + and - zoom, and Enter selects the point in the middle.',
      onkeydown: (event) => this.#onKey(event),
      onpointerdown: (event) => {
        this.#dragged = 0;
        this.canvas.setPointerCapture(event.pointerId);
      },
      onpointermove: (event) => {
        this.#dragged += event.buttons ? Math.hypot(event.movementX, event.movementY) : 0;
        if (event.buttons && this.#dragged > 4) {
          this.#pan(-event.movementX, -event.movementY);
        }
      },
      onclick: (event) => this.#dragged <= 4 && this.#pickNear(event.offsetX, event.offsetY, 16),
      onwheel: (event) => {
        event.preventDefault();
        this.#zoom(event.deltaY > 0 ? 1.25 : 0.8, event.offsetX, event.offsetY);
      },
    });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.draw());
  }

  fit() {
    this.window = null;
    this.#fitted = null;
  }

  /** The fitted view only grows, so that the axes do not jitter. @param {Point[]} points */
  show(points) {
    this.points = points;
    const old = this.#fitted;
    const isOutside = (/** @type {Point} */ [, x, y]) =>
      !old || x < old.min_x || x > old.max_x || y < old.min_y || y > old.max_y;
    if (!this.window && points.some(isOutside)) {
      const [min_x, max_x] = paddedRange(points.map((point) => point[1]));
      const [min_y, max_y] = paddedRange(points.map((point) => point[2]));
      this.#fitted = { min_x, max_x, min_y, max_y };
    }
    this.draw();
  }

  #scale() {
    const bounds = this.window ?? this.#fitted ?? { min_x: 0, max_x: 1, min_y: 0, max_y: 1 };
    const width = this.canvas.clientWidth - margin.left;
    const height = this.canvas.clientHeight - margin.bottom;
    const unitX = (bounds.max_x - bounds.min_x) / width;
    const unitY = (bounds.max_y - bounds.min_y) / height;
    return {
      ...bounds, width, height, unitX, unitY,
      across: (/** @type {number} */ x) => margin.left + (x - bounds.min_x) / unitX,
      down: (/** @type {number} */ y) => (bounds.max_y - y) / unitY,
    };
  }

  /** @param {Bounds} bounds */
  #moveTo(bounds) {
    if (bounds.min_x < bounds.max_x && bounds.min_y < bounds.max_y) {
      this.window = bounds;
      this.draw();
      this.moved();
    }
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #pan(right, down) {
    const { min_x, max_x, min_y, max_y, unitX, unitY } = this.#scale();
    const [x, y] = [right * unitX, -down * unitY];
    this.#moveTo({ min_x: min_x + x, max_x: max_x + x, min_y: min_y + y, max_y: max_y + y });
  }

  /**
   * The place under the pixel stays under it.
   * @param {number} factor
   * @param {number} left
   * @param {number} top
   */
  #zoom(factor, left, top) {
    const { min_x, max_x, min_y, max_y, unitX, unitY } = this.#scale();
    const [x, y] = [min_x + (left - margin.left) * unitX, max_y - top * unitY];
    this.#moveTo({
      min_x: x + (min_x - x) * factor, max_x: x + (max_x - x) * factor,
      min_y: y + (min_y - y) * factor, max_y: y + (max_y - y) * factor,
    });
  }

  /**
   * @param {number} left
   * @param {number} top
   * @param {number} reach In pixels.
   */
  #pickNear(left, top, reach) {
    const { across, down } = this.#scale();
    let nearest = { id: '', distance: reach };
    for (const [id, x, y] of this.points) {
      const distance = Math.hypot(across(x) - left, down(y) - top);
      nearest = distance < nearest.distance ? { id, distance } : nearest;
    }
    if (nearest.id) {
      this.pick(nearest.id);
    }
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { width, height } = this.#scale();
    const [left, top] = [margin.left + width / 2, height / 2];
    const action = {
      ArrowLeft: () => this.#pan(-40, 0),
      ArrowRight: () => this.#pan(40, 0),
      ArrowUp: () => this.#pan(0, -40),
      ArrowDown: () => this.#pan(0, 40),
      '+': () => this.#zoom(0.8, left, top),
      '=': () => this.#zoom(0.8, left, top),
      '-': () => this.#zoom(1.25, left, top),
      Enter: () => this.#pickNear(left, top, Infinity),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  }

  draw() {
    const { canvas } = this;
    const pen = canvas.getContext('2d');
    if (!pen || !canvas.clientWidth) {
      return;
    }
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    // The style sheet gives the theme's colours through these properties.
    const { color, borderTopColor, caretColor, textDecorationColor } = getComputedStyle(canvas);
    this.#drawGrid(pen, borderTopColor, textDecorationColor);

    const { across, down, width, height } = this.#scale();
    pen.rect(margin.left, 0, width, height);
    pen.clip();
    const size = this.points.length > 2500 ? 2.5 : this.points.length > 400 ? 4 : 6;
    pen.fillStyle = color;
    for (const [, x, y] of this.points) {
      pen.fillRect(across(x) - size / 2, down(y) - size / 2, size, size);
    }
    const chosen = this.selected;
    if (chosen) {
      pen.strokeStyle = caretColor;
      pen.lineWidth = 3;
      pen.beginPath();
      pen.arc(across(chosen[1]), down(chosen[2]), 9, 0, 2 * Math.PI);
      pen.stroke();
      pen.fillStyle = caretColor;
      pen.fillRect(across(chosen[1]) - size / 2, down(chosen[2]) - size / 2, size, size);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {string} lineColour
   * @param {string} textColour
   */
  #drawGrid(pen, lineColour, textColour) {
    const { min_x, max_x, min_y, max_y, across, down, width, height } = this.#scale();
    const xs = gridValues(min_x, max_x, Math.ceil(width / 110));
    const ys = gridValues(min_y, max_y, Math.ceil(height / 70));
    pen.fillStyle = lineColour;
    xs.forEach((x) => pen.fillRect(Math.round(across(x)), 0, 1, height));
    ys.forEach((y) => pen.fillRect(margin.left, Math.round(down(y)), width, 1));
    pen.fillStyle = textColour;
    pen.font = '11px system-ui, sans-serif';
    pen.textBaseline = 'middle';
    pen.textAlign = 'center';
    xs.filter((x) => across(x) + pen.measureText(real(x)).width / 2 < margin.left + width)
      .forEach((x) => pen.fillText(real(x), across(x), height + margin.bottom / 2));
    pen.textAlign = 'right';
    ys.forEach((y) => pen.fillText(real(y), margin.left - 8, down(y), margin.left - 10));
  }
}

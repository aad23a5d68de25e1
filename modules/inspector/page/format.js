// Numbers and values as short text.

const whole = new Intl.NumberFormat('en');
const rounded = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const precise = new Intl.NumberFormat('en', { maximumSignificantDigits: 7 });

/** @param {number} number */
export function count(number) {
  return whole.format(number);
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} [many]
 */
export function counted(number, one, many = `${one}s`) {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/** @param {number} number */
export function real(number) {
  const size = Math.abs(number);
  return size >= 1e12 || (size < 1e-4 && size > 0)
    ? number.toExponential(2) : precise.format(number + 0);
}

/** @param {number} size */
export function bytes(size) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, size)) / 10));
  return `${rounded.format(size / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/** @param {number} time */
export function seconds(time) {
  const [factor, unit] = time >= 1 ? [1, 's'] : time >= 1e-3 ? [1e3, 'ms'] : [1e6, 'µs'];
  return `${rounded.format(time * factor)} ${unit}`;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
export function brief(value, isNested = false) {
  if (Array.isArray(value)) {
    return `[${value.map((element) => brief(element, true)).join(', ')}]`;
  }
  if (typeof value !== 'object' || value === null) {
    return String(value);
  }
  const fields = Object.entries(value).map(([name, part]) => `${name}: ${brief(part, true)}`);
  return isNested ? `{${fields.join(', ')}}` : fields.join(', ');
}

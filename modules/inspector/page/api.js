// The JSON API, and the types of its answers. docs/inspector-api.md says what they mean.

/**
 * @typedef {{kind: string, name: string, fields?: {name: string, type: Type}[],
 *     constants?: string[], element?: Type, key?: Type}} Type
 * @typedef {{id: string, name: string, hint: string}} Label
 * @typedef {{value?: unknown, cut?: boolean}} Valued
 * @typedef {{title: string, serial: number, age: number, tick: number, entities: number,
 *     read_only: boolean, has_schedule: boolean, paused: boolean, problem: string | null,
 *     timeline: number[], timeline_bytes: number}} Status
 * @typedef {{name: string, size: number, storage: string, transient: boolean, entities: number,
 *     pairs: number, type: Type | null, numbers: string[]}} Component
 * @typedef {{name: string, enabled: boolean, shared: boolean} & Valued} Held
 * @typedef {{relation: string, total: number, entities: (Label & Valued)[]}} Links
 * @typedef {Label & {path: string | null, parent: Label | null, prefab: Label | null,
 *     children: number, components: Held[], targets: Links[], sources: Links[]}} Entity
 * @typedef {{name: string, size: number, type: Type | null} & Valued} Resource
 * @typedef {Label | string | null} QueryId
 * @typedef {{component: string, target: QueryId} & Valued} QueryField
 * @typedef {{entity: Label | null, variables: QueryId[], fields: (QueryField | null)[]}} Row
 * @typedef {{name: string, phase: string, enabled: boolean, runs: number, last: number,
 *     mean: number, longest: number, samples: number[]}} System
 * @typedef {{system: number, thread: number, begin: number, end: number}} Span
 * @typedef {{entity: Label | null, kind: string, component: string, target?: string | null,
 *     fields?: {path: string, before: string, after: string}[]}} Change
 * @typedef {[id: string, x: number, y: number]} Point
 */

/**
 * @typedef {object} Answers
 * @property {Status} status
 * @property {{components: Component[], computed: string[]}} components
 * @property {{entities: (Label & {children: number})[], more: boolean}} entities
 * @property {Entity} entity
 * @property {{resources: Resource[]}} resources
 * @property {{terms: string[], variables: string[], rows: Row[], more: boolean, total: number,
 *     exact: boolean}} query
 * @property {{total: number, sampled: boolean, points: Point[], entity?: Point | null}} map
 * @property {{threads: number, frame_times: number[], systems: System[], spans: Span[]}} systems
 * @property {{used: number, reserved: number, more: boolean, total: number,
 *     parts: {name: string, used: number, reserved: number}[],
 *     tables: {components: string[], sparse: boolean, rows: number, bytes: number}[]}} memory
 * @property {{changes: Change[], more: boolean, total: number, exact: boolean}} diff
 * @property {{points: [tick: number, value: number | null][]}} series
 */

export class ApiError extends Error {
  /**
   * @param {{code: string, message: string, offset?: number, size?: number,
   *     suggestion?: string}} details
   */
  constructor(details) {
    super(details.message.charAt(0).toUpperCase() + details.message.slice(1));
    this.details = details;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 * @returns {error is ApiError}
 */
export function isRefusal(error, ...codes) {
  return error instanceof ApiError && codes.includes(error.details.code);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} url
 * @param {string} [body]
 */
async function send(url, body) {
  const headers = new Headers(body === undefined ? {} : { 'Content-Type': 'application/json' });
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token) {
    headers.set('Authorization', `Bearer ${encodeURIComponent(token)}`);
  }
  const method = body === undefined ? 'GET' : 'POST';
  const answer = await fetch(url, { method, headers, body, signal: AbortSignal.timeout(15000) })
    .then((response) => response.json())
    .catch(() => ({ error: { code: 'disconnected', message: 'The program does not answer.' } }));
  if (answer.error) {
    throw new ApiError(answer.error);
  }
  return answer;
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {Record<string, string | number | null | undefined>} [parameters] Nulls are left out.
 * @returns {Promise<Answers[Route]>}
 */
export function get(route, parameters = {}) {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value === null || value === undefined ? [] : [`${name}=${encodeURIComponent(value)}`]);
  return send(`api/${route}?${given.join('&')}`);
}

/**
 * @param {string} route
 * @param {object} members
 * @param {string} [valueText] JSON for the member "value". As text, its integers stay exact.
 * @returns {Promise<{entity?: string}>}
 */
export function post(route, members, valueText) {
  const body = JSON.stringify(members);
  return send(`api/${route}`,
    valueText === undefined ? body : `${body.slice(0, -1)},"value":${valueText}}`);
}

/** @type {Map<string, ((...values: any[]) => unknown)[]>} */
const listeners = new Map();

/**
 * @param {string} name
 * @param {(...values: any[]) => unknown} listener
 */
export function on(name, listener) {
  listeners.set(name, [...(listeners.get(name) ?? []), listener]);
}

/**
 * @param {string} name
 * @param {unknown[]} values
 */
export function call(name, ...values) {
  for (const listener of listeners.get(name) ?? []) listener(...values);
}

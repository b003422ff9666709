/** Searching and summing lists. */

/**
 * How many items have a key of at most `limit`. The keys must rise through the list.
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @param {(item: T) => number} key
 */
export function countUpTo(items, limit, key) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} value
 */
export function sum(items, value) {
  return items.reduce((total, item) => total + value(item), 0);
}

/**
 * The first of the items with the highest value. The list must not be empty.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} value
 */
export function best(items, value) {
  return items.reduce((top, item) => (value(item) > value(top) ? item : top));
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/** Building elements. Strings only ever become text nodes and attribute values, never markup. */

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes
 *   A function listens to the event of that name, and a name such as "--share" is a CSS variable.
 *   False, null and undefined leave an attribute out.
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/**
 * Set the attributes that differ.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const text = value === true ? "" : String(value);
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, text);
    else if (value === false || value == null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * Set an element's text, if it differs.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, unknown[]>} */
const drawnFrom = new WeakMap();

/**
 * Whether these differ from what the element was last drawn from. They are then remembered.
 * @param {Element} element
 * @param {unknown[]} inputs
 */
export function isStale(element, inputs) {
  const before = drawnFrom.get(element);
  drawnFrom.set(element, inputs);
  return before?.length !== inputs.length || inputs.some((input, i) => input !== before[i]);
}

/**
 * Draw an element's content again, if anything that it depends on has changed.
 * @param {Element} element
 * @param {unknown[]} inputs
 * @param {() => Child[]} draw
 */
export function refresh(element, inputs, draw) {
  if (isStale(element, inputs)) fill(element, ...draw());
}

// Finding and showing parts of a page.

/**
 * An element that the page's template always has.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/**
 * Of the elements that have this data attribute, shows only the one with this value.
 * @param {ParentNode} parent
 * @param {string} name
 * @param {string} value
 */
export function showOnly(parent, name, value) {
  for (const element of parent.querySelectorAll(`[data-${name}]`)) {
    element.toggleAttribute("hidden", element.getAttribute(`data-${name}`) !== value);
  }
}

/**
 * @param {number} number
 * @returns {string}
 */
export function grouped(number) {
  return number.toLocaleString("en");
}

/** Shows the controls that are of no use without a script. */
export function revealScripted() {
  for (const element of document.querySelectorAll("[data-with-script]")) {
    element.removeAttribute("hidden");
  }
}

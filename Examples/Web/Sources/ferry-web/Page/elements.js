// Finding and making elements. Text is only ever added as text, never as markup.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function part(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
export function input(id) {
  return /** @type {HTMLInputElement} */ (part(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
export function make(name, attributes, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

/**
 * @param {Element} list
 * @param {string[]} lines
 */
export function fillList(list, lines) {
  list.replaceChildren(...lines.map((line) => make("li", {}, line)));
}

/**
 * A field's name for people: `medical notes` for `X-MEDICAL-NOTES`.
 * @param {string} name
 */
export function plainName(name) {
  const words = name.replace(/^X-/, "").replaceAll(/[._-]/g, " ");
  return words === words.toUpperCase() ? words.toLowerCase() : words;
}

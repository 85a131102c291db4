/** Elements are built, never parsed, so that whatever a user has named stays text. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flatMap((child) => child || []));
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(label, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, label);
}

/** @param {string} text */
export function asHtml(text) {
  return el("span", {}, text).innerHTML;
}

/**
 * Foundry 12 hands its hooks a jQuery object, and later versions an element.
 * @param {HTMLElement | ArrayLike<HTMLElement>} html
 */
export function unwrapped(html) {
  return /** @type {HTMLElement} */ ("querySelector" in html ? html : html[0]);
}

/**
 * Foundry takes Tab, Space and the arrows for the canvas unless a text box has the focus.
 * @param {HTMLElement} element
 */
export function keepKeys(element) {
  element.addEventListener("keydown", (event) => {
    if (/^(Tab|Enter| |Arrow.+)$/.test(event.key)) event.stopPropagation();
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

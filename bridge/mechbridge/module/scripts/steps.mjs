/** One row of the GM's editor: a step's value, and the ways to overrule it. */

import { button, el } from "./dom.mjs";
import { numberField, row, selectField } from "./fields.mjs";
import { t } from "./words.mjs";

/** @import { Step } from "./contract.mjs" */

/** @typedef {{pin?: unknown, reroll?: boolean}} Ruling A `null` pin unpins. */

/** @type {Record<string, Ruling>} */
const SHORTCUTS = {
  Reroll: { reroll: true },
  Half: { pin: "half" },
  Double: { pin: "double" },
  Unpin: { pin: null },
};
const OFFERED = { roll: ["Reroll"], amount: ["Half", "Double"], choice: [], pick: [] };

export class StepRow {
  /** @type {string | undefined} */
  #shortcut;

  /** @param {Step} step */
  constructor(step) {
    this.step = step;
    this.field = fieldFor(step);
    this.field.element.ariaLabel = step.label;
    this.untouched = this.field.read();
    const names = [...OFFERED[step.kind], ...(step.pinned && step.kind !== "pick" ? ["Unpin"] : [])];
    this.buttons = new Map(names.map((name) => [name, this.#button(name)]));
    const controls = el("div", { className: "mechbridge-step", role: "group" }, this.field.element);
    controls.append(...this.buttons.values());
    this.element = row(step.label, controls);
    this.element.title = step.key;
    this.element.oninput = () => this.#choose(undefined);
  }

  /** @returns {Ruling | undefined} */
  ruling() {
    if (this.#shortcut) return SHORTCUTS[this.#shortcut];
    const value = this.field.read();
    return value === this.untouched ? undefined : { pin: value ?? null };
  }

  /** @param {string} name */
  #button(name) {
    const toggle = () => this.#choose(this.#shortcut === name ? undefined : name);
    return button(t(`Editor.${name}`), toggle, { ariaPressed: "false", title: t(`Editor.${name}Hint`) });
  }

  /** @param {string | undefined} shortcut */
  #choose(shortcut) {
    this.#shortcut = shortcut;
    for (const [name, each] of this.buttons) each.ariaPressed = String(name === shortcut);
    this.field.element.disabled = Boolean(shortcut);
    this.element.classList.toggle("mechbridge-changed", Boolean(this.ruling()));
  }
}

/** @param {Step} step */
function fieldFor({ kind, value, pinned, bounds, options }) {
  if (kind === "choice") return selectField(value, options);
  if (kind === "pick") {
    const fell = !pinned && options.find((option) => option.id === value)?.name;
    const blank = fell ? t("Editor.FellOn", { name: fell }) : t("Editor.AtRandom");
    return selectField(pinned ? value : undefined, options, blank);
  }
  return numberField(value, { step: "1", ...(bounds && { min: String(bounds[0]), max: String(bounds[1]) }) });
}

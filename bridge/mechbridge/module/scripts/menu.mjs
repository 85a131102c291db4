/** What a token can do, as the bridge lists it. The targets are those of the moment that it was opened. */

import { actingToken, knownName, rollMode, targetIds } from "./acting.mjs";
import { succeeded } from "./contract.mjs";
import { el } from "./dom.mjs";
import { multipleField, numberField, row, sections, selectField, textField, toggleField } from "./fields.mjs";
import { Panel } from "./panel.mjs";
import { send, submit } from "./sending.mjs";
import { openSheet } from "./sheet.mjs";
import { inform, t, warn } from "./words.mjs";

/** @import { Entry, Input, Menu, Reply } from "./contract.mjs" */

/** @typedef {{scene: string | null | undefined, token: string, targets: string[]}} Aim */

/** @type {Map<string, string>} The label of the entry that each token last used. */
const lastUsed = new Map();

export async function openMenu(token = actingToken()) {
  if (!token) return warn(t("Menu.SelectOne"));
  const aim = { scene: canvas.scene?.id, token: token.id, targets: targetIds() };
  const names = [...game.user.targets].map((target) => knownName(target.document) ?? t("Menu.Unnamed"));
  const reply = await send({ action: "menu", ...aim });
  if (succeeded(reply)) await new MenuPanel(reply.data, aim, token.name, names).render({ force: true });
}

/** @param {Reply} reply */
export function announceWait(reply) {
  if (reply.status === "waiting") inform(t("Menu.Waiting", { number: String(reply.number) }));
}

class MenuPanel extends Panel {
  /**
   * @param {Menu} menu
   * @param {Aim} aim
   * @param {string} tokenName
   * @param {string[]} targetNames
   */
  constructor(menu, aim, tokenName, targetNames) {
    super("Menu", 420);
    this.menu = menu;
    this.aim = aim;
    this.tokenName = tokenName;
    this.targetNames = targetNames;
    this.lines = menu.entries.map((entry) => new Line(entry, aim));
  }

  /** @override */
  draw() {
    const sheets = this.menu.sheets.map(({ id, title }) => ({
      label: t(this.menu.ruleset === title ? "Menu.EditSheet" : "Menu.AddSheet", { title }),
      run: async () => (await openSheet(this.aim, id, this.tokenName)) && this.close(),
    }));
    const go = { label: t("Menu.Go"), run: () => this.#go(), checks: true };
    const lines = sections(this.lines, (line) => line.element);
    const form = this.layout({
      heading: this.#heading(),
      body: lines.length ? lines : [el("p", {}, t("Menu.Empty"))],
      commands: lines.length ? [...sheets, go] : sheets,
    });
    if (lines.length) this.#wire(form);
    return form;
  }

  #heading() {
    const targets = this.targetNames.map((name) => el("span", { className: "mechbridge-target" }, name));
    const aimed = targets.length ? [t("Menu.At"), ...targets] : [t("Menu.NoTargets")];
    return [el("h3", {}, this.tokenName), el("p", { className: "mechbridge-aim" }, ...aimed)];
  }

  /** @param {HTMLFormElement} form */
  #wire(form) {
    const go = /** @type {HTMLButtonElement} */ (form.querySelector("[type=submit]"));
    // Only an attack is chosen in advance: a hasty Enter with no target must not spend something else.
    const usable = this.lines.filter((line) => line.entry.needs_target && !line.obstacle);
    const foremost = usable.find((line) => line.group === this.lines[0]?.group);
    const first = usable.find((line) => line.entry.label === lastUsed.get(this.aim.token)) ?? foremost;
    if (first) first.radio.checked = true;
    form.onchange = () => {
      for (const line of this.lines) line.refresh();
      this.#chosen?.element.scrollIntoView({ block: "nearest" });
      go.disabled = !this.#chosen;
      go.textContent = this.#chosen ? t("Menu.GoWith", { label: this.#chosen.entry.label }) : t("Menu.Go");
    };
    form.dispatchEvent(new Event("change"));
  }

  get #chosen() {
    return this.lines.find((line) => line.radio.checked);
  }

  #go() {
    const line = this.#chosen;
    if (!line) return;
    lastUsed.set(this.aim.token, line.entry.label);
    return submit({ ...this.aim, ...line.request(), mode: rollMode() }, (reply) => {
      announceWait(reply);
      return this.close();
    });
  }
}

class Line {
  /**
   * @param {Entry} entry
   * @param {Aim} aim
   */
  constructor(entry, aim) {
    const aimless = entry.needs_target && !entry.on_self && !aim.targets.length;
    this.entry = entry;
    this.group = entry.group;
    this.targets = entry.on_self ? [aim.token] : aim.targets;
    this.obstacle = entry.unusable || (aimless ? t("Menu.NeedsTarget") : "");
    // A GM may choose what the rules forbid, and is then asked whether to force it.
    const disabled = aimless || (!!entry.unusable && !game.user.isGM);
    this.radio = el("input", { type: "radio", name: "entry", disabled });
    this.fields = entry.inputs.map((input) => ({ input, ...fieldFor(input) }));
    const rows = this.fields.map(({ input, element }) => row(input.label, element, input.hint));
    this.inputs = el("fieldset", {}, ...rows);
    this.element = this.#draw();
  }

  #draw() {
    const words = el(
      "span",
      {},
      el("strong", {}, this.entry.label),
      this.entry.detail && el("small", {}, this.entry.detail),
      this.obstacle && el("em", {}, this.obstacle),
    );
    const className = `mechbridge-entry${this.obstacle ? " mechbridge-unusable" : ""}`;
    return el(
      "div",
      { className },
      el("label", {}, this.radio, words),
      this.fields.length > 0 && this.inputs,
    );
  }

  refresh() {
    this.element.classList.toggle("mechbridge-chosen", this.radio.checked);
    this.inputs.disabled = !this.radio.checked;
  }

  request() {
    const given = this.fields.map(({ input, read }) => [input.name, read()]);
    const filled = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    const { action, weapon, options } = this.entry;
    return { action, weapon: weapon ?? undefined, targets: this.targets, options: { ...options, ...filled } };
  }
}

/** @param {Input} input */
function fieldFor({ kind, default: value, choices }) {
  switch (kind) {
    case "number":
      return numberField(value);
    case "toggle":
      return toggleField(value);
    case "select":
      return selectField(value, choices, value == null ? "—" : undefined);
    case "multiple":
      return multipleField(value, choices);
    default:
      return textField(value);
  }
}

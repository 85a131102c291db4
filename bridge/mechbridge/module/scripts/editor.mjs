/** The GM's editor. Only what the GM changes is sent, so the other steps keep their dice. */

import { actorOf } from "./acting.mjs";
import { succeeded } from "./contract.mjs";
import { el } from "./dom.mjs";
import { row, section, selectField } from "./fields.mjs";
import { Panel } from "./panel.mjs";
import { send, submit } from "./sending.mjs";
import { StepRow } from "./steps.mjs";
import { t } from "./words.mjs";

/** @import { Card, Choice, Inspection } from "./contract.mjs" */

/** @param {Card} card */
export async function openEditor({ number, uid }) {
  const reply = await send({ action: "inspect", number, uid });
  if (succeeded(reply)) await new Editor(number, reply.data).render({ force: true });
}

class Editor extends Panel {
  #previewed = false;

  /**
   * @param {number} number
   * @param {Inspection} action
   */
  constructor(number, action) {
    super("Editor", 460);
    this.number = number;
    this.action = action;
  }

  /** @override */
  draw() {
    const aim = aimFields(this.action);
    const steps = this.action.steps.map((step) => new StepRow(step));
    const changes = () => ({ ...aim.changes(), ...rulings(steps) });
    return this.layout({
      heading: [
        el("h3", {}, `#${this.number} ${this.action.title}`),
        el("p", { className: "mechbridge-hint" }, t(this.#previewed ? "Editor.Previewed" : "Editor.Hint")),
      ],
      body: [
        steps.length > 0 &&
          section(
            t("Editor.Steps"),
            steps.map((step) => step.element),
          ),
        aim.rows.length > 0 && section(t("Editor.Aim"), aim.rows),
      ],
      commands: [
        { label: t("Editor.Preview"), run: () => this.#preview(changes()), checks: true },
        { label: t("Editor.Apply"), run: () => this.#apply(changes()), checks: true },
      ],
    });
  }

  get #card() {
    return { number: this.number, uid: this.action.uid, revision: this.action.revision };
  }

  /** @param {object} changes */
  #preview(changes) {
    if (!Object.keys(changes).length) return t("Editor.Unchanged");
    return submit({ action: "rule", ...this.#card, ...changes, hold: true }, () =>
      submit({ action: "inspect", number: this.number }, (reply) => {
        this.action = reply.data;
        this.#previewed = true;
        return this.render();
      }),
    );
  }

  /** @param {object} changes */
  #apply(changes) {
    const changed = Object.keys(changes).length > 0;
    if (!changed && !this.#previewed && this.action.status !== "waiting") return this.close();
    return submit({ action: changed ? "rule" : "approve", ...this.#card, ...changes }, () => this.close());
  }
}

/** @param {StepRow[]} rows */
function rulings(rows) {
  const ruled = rows.map((each) => ({ key: each.step.key, ...each.ruling() }));
  const pins = ruled.filter((each) => "pin" in each).map(({ key, pin }) => [key, pin]);
  const reroll = ruled.filter((each) => each.reroll).map(({ key }) => key);
  return { ...(pins.length && { pins: Object.fromEntries(pins) }), ...(reroll.length && { reroll }) };
}

/** @param {Inspection} action */
function aimFields(action) {
  const units = unitsOf(action);
  const weapon = selectField(action.weapon, action.weapons);
  const targets = action.targets.map((id) => selectField(id, units, t("Editor.NoTarget")));
  const another = selectField(undefined, units, "—");
  const rows = [
    ...(action.weapons.length ? [row(t("Editor.Weapon"), weapon.element)] : []),
    ...targets.map((target) => row(t("Editor.Target"), target.element)),
    ...(targets.length ? [row(t("Editor.AddTarget"), another.element)] : []),
  ];
  const changes = () => {
    const chosen = [...new Set([...targets, another].flatMap((field) => field.read() ?? []))];
    const rearmed = weapon.read() !== undefined && weapon.read() !== action.weapon;
    return {
      ...(rearmed && { weapon: weapon.read() }),
      ...(String(chosen) !== String(action.targets) && { targets: chosen }),
    };
  };
  return { rows, changes };
}

/**
 * The scene's tokens, with namesakes numbered, and any target that is not among them.
 * @param {Inspection} action
 * @returns {Choice[]}
 */
function unitsOf({ scene, targets }) {
  const tokens = game.scenes.get(scene ?? "")?.tokens.contents ?? [];
  const onMap = tokens.map((token) => {
    const namesakes = tokens.filter((other) => other.name === token.name);
    const name = namesakes.length > 1 ? `${token.name} (${namesakes.indexOf(token) + 1})` : token.name;
    return { id: token.id ?? "", name };
  });
  const offMap = targets
    .filter((id) => !onMap.some((unit) => unit.id === id))
    .map((id) => ({ id, name: actorOf(id)?.name ?? t("Editor.Gone") }));
  return [...onMap, ...offMap];
}

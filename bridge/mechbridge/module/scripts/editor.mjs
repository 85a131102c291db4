/** The GM's editor. Only what the GM changes is sent, so the other steps keep their dice. */

import { actorOf } from "./acting.mjs";
import { succeeded } from "./contract.mjs";
import { el } from "./dom.mjs";
import { row, section, selectField } from "./fields.mjs";
import { Panel } from "./panel.mjs";
import { send, submit } from "./sending.mjs";
import { StepRow } from "./steps.mjs";
import { t } from "./words.mjs";

/** @import { Card, Choice, Inspection, Request } from "./contract.mjs" */

/** @param {Card} card */
export async function openEditor({ number, uid }) {
  const reply = await send({ action: "inspect", number, uid });
  if (succeeded(reply)) await new Editor(number, reply.data).render({ force: true });
}

class Editor extends Panel {
  #note = "";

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
        el(
          "p",
          { className: this.#note ? "mechbridge-remark" : "mechbridge-hint" },
          this.#note || t("Editor.Hint"),
        ),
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

  /** @param {object} changes */
  #preview(changes) {
    if (!Object.keys(changes).length) return t("Editor.Unchanged");
    return this.#rule({ action: "rule", ...changes, hold: true }, () => this.#reload("Editor.Previewed"));
  }

  /** @param {object} changes */
  #apply(changes) {
    const changed = Object.keys(changes).length > 0;
    if (!changed && this.action.status !== "waiting") return this.close();
    return this.#rule({ action: changed ? "rule" : "approve", ...changes }, () => this.close());
  }

  /**
   * @param {Request} request
   * @param {() => unknown} then
   */
  async #rule(request, then) {
    const { uid, revision } = this.action;
    const reply = await send({ ...request, number: this.number, uid, revision }, () => {});
    if (succeeded(reply)) return then();
    return reply.code === "stale" ? this.#reload("Editor.Stale", reply.reason) : reply.reason;
  }

  /**
   * @param {string} note
   * @param {string} [reason]
   */
  #reload(note, reason = "") {
    return submit({ action: "inspect", number: this.number }, (reply) => {
      this.action = reply.data;
      this.#note = t(note, { reason });
      return this.render();
    });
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
  // A typed action keeps its weapon as it was typed, which may be any part of a name.
  const inUse = action.weapons.find(({ id, name }) => id === action.weapon || name === action.weapon);
  const weapon = selectField(inUse?.id, action.weapons, inUse ? undefined : (action.weapon ?? "—"));
  const targets = action.targets.map((id) => selectField(id, units, t("Editor.NoTarget")));
  const another = selectField(undefined, units, "—");
  const rows = [
    ...(action.weapons.length ? [row(t("Editor.Weapon"), weapon.element)] : []),
    ...targets.map((target) => row(t("Editor.Target"), target.element)),
    ...(targets.length ? [row(t("Editor.AddTarget"), another.element)] : []),
  ];
  const changes = () => {
    const chosen = [...new Set([...targets, another].flatMap((field) => field.read() ?? []))];
    const rearmed = weapon.read() !== inUse?.id;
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

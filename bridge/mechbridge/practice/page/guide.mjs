/** Leads a newcomer through a first attack, and shows the fight's own tips. */

import { barOf } from "./counters.mjs";
import { byId, el } from "./elements.mjs";

/** @import { Data, Table } from "./table.mjs" */

const FRIENDLY = 1;

/** @param {Table} table */
export function showGuide(table) {
  let sceneId = "";
  byId("alone").hidden = table.isGM;
  table.watch(() => {
    markStep(table.token ? (table.targets.length ? 2 : 1) : 0);
    if (sceneId === table.scene._id) return;
    sceneId = table.scene._id;
    suggestUnits(table);
    byId("tips").replaceChildren(...table.scene.flags.practice.tips.map(drawTip));
  });
}

/** @param {number} step */
function markStep(step) {
  document.body.dataset.step = String(step);
  [...byId("steps").children].forEach((each, place) => {
    each.className = place < step ? "done" : "";
    each.ariaCurrent = place === step ? "step" : null;
  });
}

/**
 * The quickest way to a wreck is to shoot the enemy that is most hurt.
 * @param {Table} table
 */
function suggestUnits(table) {
  const health = (/** @type {Data} */ token) => barOf(table, token)?.share ?? 1;
  const named = table.tokens.filter((token) => table.shows(token, "displayName"));
  const enemies = named.filter((token) => token.disposition !== FRIENDLY && health(token) > 0);
  const [weakest] = enemies.sort((one, other) => health(one) - health(other));
  byId("hero").textContent = named.find((token) => token.disposition === FRIENDLY)?.name ?? "a unit";
  byId("victim").textContent = weakest?.name ?? "an enemy";
}

/**
 * A command in a tip runs to the next comma or full stop, and a click puts it in the chat box.
 * @param {string} tip
 */
function drawTip(tip) {
  const parts = tip.split(/(![a-z](?:[^,.]|[,.]\S)*)/);
  return el("li", {}, ...parts.map((part, place) => (place % 2 ? drawCommand(part) : part)));
}

/** @param {string} command */
function drawCommand(command) {
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    Object.assign(byId("words"), { value: command }).focus();
  };
  return el("a", { href: "#words", title: "Put this in the chat box", onclick }, command);
}

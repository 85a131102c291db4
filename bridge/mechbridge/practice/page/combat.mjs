/** The combat tracker, cut down to whose turn it is. Units take their turns in the order of the scene. */

import { button, byId, el } from "./elements.mjs";
import { find } from "./table.mjs";

/** @import { Data, Table } from "./table.mjs" */

/** @param {Table} table */
export function showCombat(table) {
  const status = el("span");
  const next = button("", () => (table.combat ? nextTurn(table, table.combat) : begin(table)));
  const end = button("End combat", () => table.write("Combat", "delete", { ids: [table.combat?._id] }));
  byId("combat").append(status, ...(table.isGM ? [next, end] : []));
  table.watch(() => {
    status.replaceChildren(el("b", {}, table.scene.name), turnOf(table));
    next.textContent = table.combat ? "Next turn" : "Begin combat";
    end.hidden = !table.combat;
  });
}

/** @param {Table} table */
function turnOf(table) {
  const { combat } = table;
  if (!combat) return "";
  const token = find(table.tokens, combat.combatants[combat.turn]?.tokenId);
  return ` · Round ${combat.round}${token && table.shows(token, "displayName") ? ` · ${token.name}` : ""}`;
}

/** @param {Table} table */
function begin(table) {
  const scene = table.scene._id;
  const combatants = table.tokens.map(({ _id: tokenId, actorId, hidden }, place, all) => ({
    tokenId,
    actorId,
    hidden,
    sceneId: scene,
    initiative: all.length - place,
  }));
  return table.write("Combat", "create", { data: [{ scene, active: true, round: 1, turn: 0, combatants }] });
}

/**
 * @param {Table} table
 * @param {Data} combat
 */
function nextTurn(table, { _id, round, turn, combatants }) {
  const next = turn + 1 < combatants.length ? { round, turn: turn + 1 } : { round: round + 1, turn: 0 };
  return table.write("Combat", "update", { updates: [{ _id, active: true, ...next }] });
}

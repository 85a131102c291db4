/** What can be done with the selected token: the HUD, for the companion module's button, and turning. */

import { button, byId, el } from "./elements.mjs";

/** @import { Client } from "./client.mjs" */
/** @import { BattleMap } from "./map.mjs" */
/** @import { Data, Table } from "./table.mjs" */

/**
 * The HUD sits on a corner of the token's space, where it covers no neighbour.
 * @param {Table} table
 * @param {Client} client
 * @param {BattleMap} map
 */
export function showHud(table, client, map) {
  const hud = byId("token-hud");
  const update = () => {
    const { token } = table;
    hud.hidden = !token;
    if (!token) return;
    if (hud.dataset.token !== token._id) {
      hud.dataset.token = token._id;
      hud.replaceChildren(el("div", { className: "col right" }));
      client.rendered("renderTokenHUD", { object: client.placeable(token) }, hud);
    }
    const { x, y, radius } = map.onScreen(token);
    // On a small map, the button would otherwise cover the token itself.
    const reach = Math.max(radius, 18);
    Object.assign(hud.style, { left: `${x + reach * 1.1}px`, top: `${y - reach * 0.9}px` });
  };
  table.watch(update);
  new ResizeObserver(update).observe(byId("board"));
}

/**
 * @param {Table} table
 * @param {BattleMap} map
 */
export function showHandles(table, map) {
  /**
   * @param {string} label
   * @param {(token: Data) => Data} change
   */
  const handle = (label, change) =>
    button(label, () => table.token && table.updateToken(table.token, change(table.token)));
  const name = el("b");
  const hide = handle("", ({ hidden }) => ({ hidden: !hidden }));
  byId("handles").append(
    name,
    handle("↺ Turn left", ({ rotation }) => ({ rotation: (rotation + 360 - map.grid.turn) % 360 })),
    handle("↻ Turn right", ({ rotation }) => ({ rotation: (rotation + map.grid.turn) % 360 })),
    ...(table.isGM ? [hide] : []),
  );
  table.watch(() => {
    byId("handles").hidden = !table.token;
    name.textContent = table.token?.name;
    hide.textContent = table.token?.hidden ? "Reveal" : "Hide";
  });
}

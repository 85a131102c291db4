/** The bar along the top: the fights, the seats and the theme. */

import { button, byId } from "./elements.mjs";

/** @import { Client } from "./client.mjs" */
/** @import { Table } from "./table.mjs" */

export function applyTheme() {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
  dataset.theme = localStorage.getItem("theme") ?? usual;
  byId("theme").onclick = () => {
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", dataset.theme);
  };
}

/**
 * @param {Table} table
 * @param {Client} client
 * @param {string} seat
 */
export function showBar(table, client, seat) {
  for (const link of byId("seats").querySelectorAll("a"))
    link.ariaCurrent = String(link.search === `?seat=${seat}`);
  for (const scene of table.world.scenes) {
    const fight = button(scene.flags.practice.game, () => table.view(scene._id));
    byId("fights").append(fight);
    table.watch(() => {
      fight.ariaCurrent = String(scene._id === table.scene._id);
    });
  }
  byId("settings").hidden = !table.isGM;
  byId("settings").onclick = () => client.settingsMenu && new client.settingsMenu.type().render(true);
  byId("reset").onclick = () => fetch("/practice/reset", { method: "POST" });
}

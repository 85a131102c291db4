/** Says, under the list of players, whether the bridge is online. */

import { changes, mismatch, ping, presence } from "./bridge.mjs";
import { button, keepKeys, unwrapped } from "./dom.mjs";
import { SettingsPanel } from "./settings.mjs";
import { t } from "./words.mjs";

const indicator = button("", press, { className: "mechbridge-indicator", ariaLive: "polite" });
keepKeys(indicator);
changes.addEventListener("change", refresh);

/**
 * @param {unknown} _players
 * @param {HTMLElement | ArrayLike<HTMLElement>} html
 */
export function addIndicator(_players, html) {
  const list = unwrapped(html);
  (list.querySelector("#players-active") ?? list).append(indicator);
  refresh();
}

function refresh() {
  const state = presence.state === "online" && mismatch() ? "mismatch" : presence.state;
  indicator.dataset.state = state;
  indicator.textContent = t(`Indicator.${state}`);
  indicator.title = mismatch() || t(opensSettings() ? "Indicator.Settings" : "Indicator.Check");
}

function opensSettings() {
  return game.user.isGM && presence.state === "online";
}

function press() {
  return opensSettings() ? new SettingsPanel().render({ force: true }) : ping();
}

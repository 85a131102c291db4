/** Where the module meets Foundry. It holds no rules: the bridge says what a token can do. */

import { actingToken, rollMode, targetIds } from "./acting.mjs";
import { connect } from "./bridge.mjs";
import { wireCard } from "./cards.mjs";
import { MODULE } from "./contract.mjs";
import { button, el, unwrapped } from "./dom.mjs";
import { addIndicator } from "./indicator.mjs";
import { announceWait, openMenu } from "./menu.mjs";
import { send } from "./sending.mjs";
import { SettingsPanel } from "./settings.mjs";
import { hideResolvedSources } from "./sources.mjs";
import { t } from "./words.mjs";

Hooks.once("init", () => {
  Object.assign(game.modules.get(MODULE), { api: { act } });
  game.keybindings.register(MODULE, "menu", {
    name: "MECHBRIDGE.Menu.Open",
    editable: [{ key: "KeyB" }],
    onDown: () => {
      openMenu();
      return true;
    },
  });
  game.settings.registerMenu(MODULE, "settings", {
    name: "MECHBRIDGE.Settings.Name",
    label: "MECHBRIDGE.Settings.Open",
    hint: "MECHBRIDGE.Settings.Hint",
    icon: "fa-solid fa-sliders",
    type: SettingsPanel,
    restricted: true,
  });
  Hooks.on("renderTokenHUD", addHudButton);
  if (game.release.generation >= 13) {
    Hooks.on("renderChatMessageHTML", wireCard);
    Hooks.on("renderPlayers", addIndicator);
  } else {
    Hooks.on("renderChatMessage", wireCard);
    Hooks.on("renderPlayerList", addIndicator);
  }
});

Hooks.once("ready", () => {
  connect();
  hideResolvedSources();
});

/**
 * For macros. With no request it opens the menu. What a request leaves out is filled in: an attack, by
 * the selected token, on the user's targets, in the user's roll mode.
 * @param {Record<string, unknown>} [request]
 */
async function act(request) {
  if (!request) return openMenu();
  const usual = { scene: canvas.scene?.id, token: actingToken()?.id, targets: targetIds(), mode: rollMode() };
  const reply = await send({ action: "attack", ...usual, ...request });
  announceWait(reply);
  return reply;
}

/**
 * @param {foundry.applications.hud.TokenHUD} hud
 * @param {HTMLElement | ArrayLike<HTMLElement>} html
 */
function addHudButton(hud, html) {
  const label = t("Menu.Open");
  const control = button("", (event) => event.detail < 2 && openMenu(hud.object), {
    className: "control-icon mechbridge-hud",
    ariaLabel: label,
    title: label,
  });
  control.append(el("span", { className: "mechbridge-icon" }));
  unwrapped(html).querySelector(".col.right")?.append(control);
}

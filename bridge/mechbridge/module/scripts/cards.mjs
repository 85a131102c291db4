/** Brings a card's buttons to life. Hiding a button is a courtesy: the bridge checks every request. */

import { cardOf } from "./contract.mjs";
import { keepKeys, unwrapped } from "./dom.mjs";
import { openEditor } from "./editor.mjs";
import { send } from "./sending.mjs";

/** @import { Card, Request } from "./contract.mjs" */

/** @type {Set<string>} The actions with a press on its way. It outlives a card's being drawn again. */
const busy = new Set();

/**
 * @param {ChatMessage} message
 * @param {HTMLElement | ArrayLike<HTMLElement>} html
 */
export function wireCard(message, html) {
  const card = cardOf(message);
  if (!card?.uid) return;
  const root = unwrapped(html);
  for (const typed of root.querySelectorAll(".mechbridge-typed")) typed.classList.add("mechbridge-hidden");
  for (const controls of root.querySelectorAll(".mechbridge-controls")) {
    if (controls instanceof HTMLElement) reveal(controls, card);
  }
  keepFocus(message, root);
}

/**
 * @param {HTMLElement} controls
 * @param {Card} card
 */
function reveal(controls, card) {
  for (const button of controls.querySelectorAll("button")) {
    if (mayUse(button.dataset.who)) button.addEventListener("click", (event) => press(event, button, card));
    else button.remove();
  }
  if (!controls.querySelector("button")) return;
  controls.style.removeProperty("display");
  keepKeys(controls);
}

function mayUse(who = "gm") {
  return game.user.isGM || who.split(" ").includes(game.user.id);
}

/**
 * @param {MouseEvent} event
 * @param {HTMLButtonElement} button
 * @param {Card} card
 */
async function press(event, button, card) {
  event.preventDefault();
  event.stopPropagation();
  // By the second half of a double click the card may have changed, and Undo may lie where Apply was.
  if (event.detail > 1 || busy.has(card.uid)) return;
  busy.add(card.uid);
  button.ariaBusy = "true";
  try {
    await (button.dataset.action === "edit" ? openEditor(card) : send(requestOf(button, card)));
  } finally {
    busy.delete(card.uid);
    button.ariaBusy = null;
  }
}

/**
 * @param {HTMLButtonElement} button
 * @param {Card} card
 * @returns {Request}
 */
function requestOf({ dataset }, { number, uid, revision }) {
  return {
    action: dataset.action ?? "",
    number,
    uid,
    revision,
    ...(dataset.key && { pins: { [dataset.key]: dataset.value || null } }),
    ...(dataset.reroll && { reroll: [dataset.reroll] }),
    ...("hold" in dataset && { hold: true }),
  };
}

/**
 * An edited card is a new element, which would send a keyboard user back to the top of the page.
 * @param {ChatMessage} message
 * @param {HTMLElement} root
 */
function keepFocus(message, root) {
  if (!document.querySelector(`[data-message-id="${message.id}"] :focus-visible`)) return;
  root.tabIndex = -1;
  keepKeys(root);
  requestAnimationFrame(() => root.focus({ preventScroll: true }));
}

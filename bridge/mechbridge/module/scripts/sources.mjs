/**
 * Hides another module's buttons on a message that the bridge has resolved, so that nobody applies the
 * same damage again. It is a style sheet, and so holds whenever and however that message is drawn.
 */

import { cardOf } from "./contract.mjs";

const sheet = new CSSStyleSheet();

export function hideResolvedSources() {
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  for (const message of game.messages) hideSource(/** @type {ChatMessage} */ (message));
  Hooks.on("createChatMessage", hideSource);
  Hooks.on("updateChatMessage", hideSource);
}

/** @param {ChatMessage} message */
function hideSource(message) {
  const source = cardOf(message)?.source;
  if (!source?.hide || !CSS.supports(`selector(:is(${source.hide}))`)) return;
  const selector = `[data-message-id="${CSS.escape(source.message)}"] :is(${source.hide})`;
  sheet.insertRule(`${selector} { display: none !important }`);
}

/** The chat log and its text box. As in Foundry, every whisper arrives here and is merely not shown. */

import { asHtml } from "../../module/scripts/dom.mjs";
import { byId, el } from "./elements.mjs";
import * as hooks from "./hooks.mjs";
import { sanitised } from "./sanitising.mjs";
import { find } from "./table.mjs";

/** @import { Client } from "./client.mjs" */
/** @import { Data, Table } from "./table.mjs" */

export class Chat {
  #log = byId("log");
  /** @type {Map<string, {source: string, element: HTMLElement}>} */
  #drawn = new Map();

  /**
   * @param {Table} table
   * @param {Client} client
   */
  constructor(table, client) {
    this.table = table;
    this.client = client;
    byId("say").onsubmit = (event) => {
      event.preventDefault();
      this.#say(/** @type {HTMLInputElement} */ (byId("words")));
    };
    table.watch(() => this.#update());
  }

  /** @param {HTMLInputElement} box */
  #say(box) {
    const { table } = this;
    const { token } = table;
    const speaker = { scene: table.scene._id, token: token?._id, actor: token?.actorId, alias: token?.name };
    const message = { author: table.world.userId, content: asHtml(box.value.trim()), speaker };
    box.value = "";
    if (message.content) table.write("ChatMessage", "create", { data: [message] });
  }

  #update() {
    const { messages } = this.table.world;
    for (const [id, { element }] of this.#drawn) if (!find(messages, id)) element.remove();
    for (const message of messages) this.#show(message);
  }

  /** @param {Data} message */
  #show(message) {
    const [source, before] = [JSON.stringify(message), this.#drawn.get(message._id)];
    if (before?.source === source) return;
    hooks.call(before ? "updateChatMessage" : "createChatMessage", this.client.message(message));
    const element = this.#isVisible(message) ? this.#draw(message) : el("li", { hidden: true });
    this.#drawn.set(message._id, { source, element });
    if (before) before.element.replaceWith(element);
    else this.#log.append(element);
    element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Data} message */
  #isVisible({ whisper, blind, author }) {
    const { userId } = this.table.world;
    return !whisper.length || whisper.includes(userId) || (author === userId && !blind);
  }

  /** @param {Data} message */
  #draw(message) {
    const nameOf = (/** @type {string} */ id) => find(this.table.world.users, id)?.name;
    const whispered = message.whisper.length > 0;
    const element = el(
      "li",
      { className: `message${whispered ? " whisper" : ""}` },
      el(
        "header",
        {},
        el("span", {}, message.speaker.alias || nameOf(message.author)),
        whispered && el("span", {}, `To: ${message.whisper.map(nameOf).join(", ")}`),
      ),
      el("div", { className: "message-content" }, sanitised(message.flavor), sanitised(message.content)),
    );
    element.dataset.messageId = message._id;
    this.client.rendered("renderChatMessageHTML", this.client.message(message), element);
    return element;
  }
}

/** Sends what a user asks for, and offers a GM the way past a refusal. */

import { ask } from "./bridge.mjs";
import { succeeded } from "./contract.mjs";
import { el } from "./dom.mjs";
import { Panel } from "./panel.mjs";
import { t, warn } from "./words.mjs";

/** @import { Reply, Request } from "./contract.mjs" */

/**
 * @param {Request} request
 * @param {(reason: string) => void} [complain] Hears why it failed, unless a GM has just read that.
 * @returns {Promise<Reply>}
 */
export async function send(request, complain = warn) {
  const reply = await ask(request);
  if (succeeded(reply)) return reply;
  const reason = reply.reason ?? "";
  if (game.user.isGM && !request.force && (reply.code === "rules" || reply.code === "conflict")) {
    return (await new Force(reason).answer()) ? send({ ...request, force: true }, complain) : reply;
  }
  complain(reason);
  return reply;
}

/**
 * Sends from a panel, which shows the reason for a failure itself.
 * @param {Request} request
 * @param {(reply: Reply) => unknown} then
 */
export async function submit(request, then) {
  const reply = await send(request, () => {});
  return succeeded(reply) ? then(reply) : reply.reason;
}

class Force extends Panel {
  #reason;
  #agreed = false;

  /** @param {string} reason */
  constructor(reason) {
    super("Force", 360);
    this.#reason = reason;
  }

  /** @returns {Promise<boolean>} */
  answer() {
    this.render({ force: true });
    return new Promise((resolve) => {
      this.closing.signal.onabort = () => resolve(this.#agreed);
    });
  }

  /** @override */
  draw() {
    const agree = () => {
      this.#agreed = true;
      return this.close();
    };
    return this.layout({
      body: [el("p", {}, this.#reason), el("p", { className: "mechbridge-hint" }, t("Force.Hint"))],
      commands: [
        { label: t("Force.No"), run: () => this.close() },
        { label: t("Force.Yes"), run: agree },
      ],
    });
  }
}

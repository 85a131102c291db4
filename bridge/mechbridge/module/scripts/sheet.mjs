/** The editor for a sheet that a ruleset keeps itself. A hit that lands while it is open is not undone. */

import { succeeded } from "./contract.mjs";
import { el } from "./dom.mjs";
import { Panel } from "./panel.mjs";
import { SchemaForm } from "./schema.mjs";
import { send, submit } from "./sending.mjs";
import { t } from "./words.mjs";

/** @import { Request } from "./contract.mjs" */

/**
 * @param {{scene: unknown, token: string}} where
 * @param {string} ruleset
 * @param {string} name
 * @returns {Promise<boolean>} Whether it opened.
 */
export async function openSheet({ scene, token }, ruleset, name) {
  const request = { action: "sheet", scene, token, ruleset };
  const reply = await send(request);
  if (succeeded(reply)) await new SheetPanel(request, name, reply.data).render({ force: true });
  return succeeded(reply);
}

class SheetPanel extends Panel {
  /**
   * @param {Request} request
   * @param {string} name
   * @param {{schema: object, value: unknown}} sheet
   */
  constructor(request, name, sheet) {
    super("Sheet", 560);
    this.request = request;
    this.name = name;
    this.sheet = sheet;
  }

  /** @override */
  draw() {
    const { schema, value } = this.sheet;
    const field = new SchemaForm(schema).field(schema, value);
    const opened = value && field.read();
    const save = () =>
      submit(this.request, (present) => {
        const edited = rebased(opened, field.read(), present.data.value);
        return submit({ ...this.request, value: edited }, () => this.close());
      });
    return this.layout({
      heading: [
        el("h3", {}, this.name),
        !value && el("p", { className: "mechbridge-hint" }, t("Sheet.First")),
      ],
      body: [field.element],
      commands: [
        { label: t("Cancel"), run: () => this.close() },
        { label: t("Save"), run: save, checks: true },
      ],
    });
  }
}

/**
 * The stored sheet as it is `now`, with what the user has changed in the form. A stored null means absent.
 * @param {any} opened The form when it was opened.
 * @param {any} edited
 * @param {any} now
 * @returns {unknown}
 */
function rebased(opened, edited, now) {
  if (![opened, edited, now].every(isObject)) {
    return JSON.stringify(opened) === JSON.stringify(edited) ? (now ?? undefined) : edited;
  }
  const keys = Object.keys({ ...now, ...edited });
  return Object.fromEntries(keys.map((key) => [key, rebased(opened[key], edited[key], now[key])]));
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

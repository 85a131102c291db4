/**
 * Just as much of Foundry's client API as the companion module uses, in the dialect of the version that
 * the server plays. The module is loaded unchanged, from its own manifest.
 */

import { byId, el } from "./elements.mjs";
import * as hooks from "./hooks.mjs";
import { find, isGM } from "./table.mjs";
import { applicationClass, notify } from "./windows.mjs";

/** @import { Data, Table } from "./table.mjs" */

/** @type {Record<string, string>} */
const OLD_NAMES = { renderChatMessageHTML: "renderChatMessage", renderPlayers: "renderPlayerList" };

export class Client {
  /** @type {Data} */
  #words = {};
  /** @type {Data | undefined} The module's menu in Foundry's settings. */
  settingsMenu;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.generation = table.world.release.generation;
    this.manifest = table.world.modules[0];
  }

  async loadModule() {
    const { languages, styles, esmodules } = this.manifest;
    this.#words = await (await fetch(`/module/${languages[0].path}`)).json();
    Object.assign(globalThis, this.#globals());
    for (const path of styles)
      document.head.append(el("link", { rel: "stylesheet", href: `/module/${path}` }));
    for (const path of esmodules) await import(`/module/${path}`);
    this.table.socket.on("userActivity", (id, { active }) => {
      if (active !== undefined) hooks.call("userConnected", this.#user(id), active);
    });
    hooks.call("init");
  }

  /**
   * Calls a render hook. Foundry 12 has other names for some, and wraps the element as jQuery does.
   * @param {string} hook
   * @param {unknown} subject
   * @param {HTMLElement} element
   */
  rendered(hook, subject, element) {
    if (this.generation >= 13) hooks.call(hook, subject, element);
    else hooks.call(OLD_NAMES[hook] ?? hook, subject, { 0: element, length: 1 });
  }

  /** @param {Data} data */
  message(data) {
    return { id: data._id, flags: data.flags, author: this.#user(data.author) };
  }

  /** @param {Data} data */
  placeable(data) {
    return { id: data._id, name: data.name, document: this.#token(data) };
  }

  #globals() {
    const { table } = this;
    const format = this.#format.bind(this);
    const canvas = live({
      scene: () => ({ id: table.scene._id }),
      tokens: () => ({ controlled: this.#placeables([table.selected]) }),
    });
    return {
      game: Object.defineProperty(this.#game(), "messages", {
        get: () => table.world.messages.map(this.message, this),
      }),
      canvas,
      Hooks: { on: hooks.on, once: hooks.on },
      CONST: { TOKEN_DISPLAY_MODES: { HOVER: 30, ALWAYS: 50 } },
      ui: { notifications: { info: notify.bind(null, "info"), warn: notify.bind(null, "warning") } },
      foundry: {
        applications: { api: { ApplicationV2: applicationClass(format) } },
        utils: { randomID: () => crypto.randomUUID().replaceAll("-", "").slice(-16) },
      },
    };
  }

  #game() {
    const { table } = this;
    return {
      release: table.world.release,
      socket: table.socket,
      modules: new Map([[this.manifest.id, this.manifest]]),
      i18n: { format: this.#format.bind(this) },
      user: live({
        id: () => table.world.userId,
        isGM: () => table.isGM,
        targets: () => new Set(this.#placeables(table.targets)),
      }),
      users: { get: this.#user.bind(this) },
      actors: { get: (/** @type {string} */ id) => this.#actor(find(table.world.actors, id)) },
      scenes: { get: (/** @type {string} */ id) => this.#scene(find(table.world.scenes, id)) },
      keybindings: { register: bindKey },
      settings: {
        get: (/** @type {string} */ _scope, /** @type {string} */ key) => this.#rollMode(key),
        registerMenu: (/** @type {any[]} */ ...registration) => {
          this.settingsMenu = registration[2];
        },
      },
    };
  }

  /** @param {string} key */
  #rollMode(key) {
    const { value } = /** @type {HTMLSelectElement} */ (byId("mode"));
    const renamed = this.generation >= 14;
    if (key !== (renamed ? "messageMode" : "rollMode")) throw new Error(`${key} is not a registered setting`);
    return renamed ? value : `${value}roll`;
  }

  /**
   * @param {string} key
   * @param {Record<string, string>} [values]
   */
  #format(key, values = {}) {
    const text = key.split(".").reduce((words, part) => words?.[part], this.#words) ?? key;
    return String(text).replace(/{(\w+)}/g, (_, name) => String(values[name]));
  }

  /** @param {string} id */
  #user(id) {
    const user = find(this.table.world.users, id);
    return user && { id, isGM: isGM(user) };
  }

  /** @param {Data | undefined} data */
  #actor(data) {
    return data && { name: data.name, isOwner: this.table.owns(data) };
  }

  /** @param {Data} data */
  #token(data) {
    const actor = this.#actor(this.table.actorOf(data));
    return { id: data._id, name: data.name, displayName: data.displayName, actor, isOwner: actor?.isOwner };
  }

  /** @param {Data | undefined} data */
  #scene(data) {
    if (!data) return undefined;
    /** @type {Data[]} */
    const contents = data.tokens.map(this.#token, this);
    return {
      tokens: { contents, get: (/** @type {string} */ id) => contents.find((each) => each.id === id) },
    };
  }

  /** @param {(string | undefined)[]} ids */
  #placeables(ids) {
    return ids.flatMap((id) => find(this.table.tokens, id) ?? []).map(this.placeable, this);
  }
}

/**
 * An object whose properties are worked out each time that they are read.
 * @param {Record<string, () => unknown>} getters
 */
function live(getters) {
  const descriptors = Object.entries(getters).map(([name, get]) => [name, { get }]);
  return Object.defineProperties({}, Object.fromEntries(descriptors));
}

/**
 * @param {string} _module
 * @param {string} _name
 * @param {{editable: {key: string}[], onDown: () => unknown}} binding
 */
function bindKey(_module, _name, { editable, onDown }) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, select");
    const plain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (plain && !typing && editable.some(({ key }) => key === event.code)) onDown();
  });
}

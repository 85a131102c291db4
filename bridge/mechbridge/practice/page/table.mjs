/**
 * What this seat knows: the world, the scene in view, and what is selected and targeted.
 *
 * The world is small, so it is fetched whole after every change and nothing is ever merged.
 */

import { Socket } from "./socket.mjs";

/** @typedef {Record<string, any>} Data A document as it is stored. */

const GM_ROLE = 3;
const OWNER = 3;
const SHOWN_TO_ALL = [30, 50];

/**
 * @param {Data[]} documents
 * @param {unknown} id
 */
export function find(documents, id) {
  return documents.find((document) => document._id === id);
}

/** @param {Data | undefined} user */
export function isGM(user) {
  return user?.role >= GM_ROLE;
}

export class Table {
  /** @type {Data} */
  world = {};
  /** @type {string | undefined} */
  selected;
  /** @type {string[]} */
  targets = [];
  /** @type {(() => void)[]} */
  #watchers = [];
  #sceneId = sessionStorage.getItem("scene");
  #stale = false;
  #fetching = false;

  /** @param {string} seat */
  static async join(seat) {
    const { session } = await (await fetch(`/practice/seat/${seat}`, { method: "POST" })).json();
    const table = new Table(new Socket(session));
    await new Promise((resolve) => table.socket.on("session", resolve));
    await table.refresh();
    return table;
  }

  /** @param {Socket} socket */
  constructor(socket) {
    this.socket = socket;
    socket.on("modifyDocument", () => this.refresh());
    socket.on("modifyDocumentBatch", () => this.refresh());
  }

  /** @param {() => void} watcher Called now, and after every change. */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher();
  }

  async refresh() {
    this.#stale = true;
    if (this.#fetching) return;
    this.#fetching = true;
    while (this.#stale) {
      this.#stale = false;
      this.world = await this.socket.call("world");
    }
    this.#fetching = false;
    this.#changed();
  }

  #changed() {
    this.targets = this.targets.filter((id) => find(this.tokens, id));
    for (const watcher of this.#watchers) watcher();
  }

  get isGM() {
    return isGM(find(this.world.users, this.world.userId));
  }

  /** @returns {Data} */
  get scene() {
    return find(this.world.scenes, this.#sceneId) ?? this.world.scenes[0];
  }

  /** @returns {Data[]} The tokens that this seat can see. */
  get tokens() {
    return this.scene.tokens.filter((/** @type {Data} */ token) => this.isGM || !token.hidden);
  }

  /** The selected token. */
  get token() {
    return find(this.tokens, this.selected);
  }

  /** @returns {Data | undefined} */
  get combat() {
    return this.world.combats.find((/** @type {Data} */ combat) => combat.scene === this.scene._id);
  }

  /** @param {string} sceneId */
  view(sceneId) {
    this.#sceneId = sceneId;
    sessionStorage.setItem("scene", sceneId);
    this.selected = undefined;
    this.target([]);
  }

  /** @param {string | undefined} tokenId */
  select(tokenId) {
    this.selected = tokenId;
    this.target(this.targets.filter((id) => id !== tokenId));
  }

  /** @param {string[]} targets */
  target(targets) {
    this.targets = targets;
    this.socket.emit("userActivity", this.world.userId, { sceneId: this.scene._id, targets });
    this.#changed();
  }

  /** @param {Data} token */
  actorOf(token) {
    const base = find(this.world.actors, token.actorId);
    return base && !token.actorLink && token.delta ? overlaid(base, token.delta) : base;
  }

  /** @param {Data | undefined} actor */
  owns(actor) {
    return this.isGM || (actor?.ownership[this.world.userId] ?? actor?.ownership.default) === OWNER;
  }

  /**
   * @param {Data} token
   * @param {"displayName" | "displayBars"} what
   */
  shows(token, what) {
    return this.owns(this.actorOf(token)) || SHOWN_TO_ALL.includes(token[what]);
  }

  /**
   * @param {string} type
   * @param {"create" | "update" | "delete"} action
   * @param {Data} operation
   */
  async write(type, action, operation) {
    const { error } = await this.socket.call("modifyDocument", { type, action, operation });
    await this.refresh();
    if (error) throw new Error(error.message);
  }

  /**
   * @param {Data} token
   * @param {Data} changes
   */
  updateToken(token, changes) {
    const updates = [{ _id: token._id, ...changes }];
    return this.write("Token", "update", { parentUuid: `Scene.${this.scene._id}`, updates });
  }
}

/**
 * An unlinked token's actor. Lists of documents are joined by id, and a tombstone removes one.
 * @param {any} base
 * @param {any} delta
 * @returns {any}
 */
function overlaid(base, delta) {
  if (typeof base !== "object" || typeof delta !== "object" || !base || !delta) return delta ?? base;
  if (Array.isArray(base)) {
    const inherited = base.filter((each) => each?._id && !find(delta, each._id));
    return [...inherited, ...delta].filter((each) => !each?._tombstone);
  }
  const keys = Object.keys({ ...base, ...delta });
  return Object.fromEntries(keys.map((key) => [key, overlaid(base[key], delta[key])]));
}

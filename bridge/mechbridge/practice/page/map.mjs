/** The map: draws the scene in view, and turns clicks and drags into selecting, targeting and moving. */

import { describe, drawCounter } from "./counters.mjs";
import { byId, svg } from "./elements.mjs";
import { Grid } from "./grid.mjs";
import { drawGround, labelRegions } from "./ground.mjs";
import { find } from "./table.mjs";

/** @import { Point } from "./grid.mjs" */
/** @import { Data, Table } from "./table.mjs" */

const DRAG_STARTS_AT = 6;

export class BattleMap {
  #map = /** @type {SVGSVGElement} */ (document.querySelector("svg#map"));
  #ground = "";
  /** @type {Map<string, {counter: SVGElement, label: SVGElement, health?: number}>} */
  #pieces = new Map();

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.grid = new Grid(table.scene);
    this.#map.oncontextmenu = (event) => event.preventDefault();
    this.#map.onpointerdown = ({ button, target }) => {
      if (button === 0 && target instanceof Element && target.closest("#ground")) table.select(undefined);
    };
    table.watch(() => this.#draw());
  }

  /**
   * Where a token is on the screen, and its radius there.
   * @param {Data} token
   */
  onScreen(token) {
    const matrix = this.#map.getScreenCTM() ?? new DOMMatrix();
    const { x, y } = DOMPoint.fromPoint(this.grid.centreOf(token)).matrixTransform(matrix);
    return { x, y, radius: (matrix.a * this.grid.size * token.width) / 2 };
  }

  #draw() {
    this.#drawGround();
    const { tokens, selected, targets } = this.table;
    for (const [id, { counter, label }] of this.#pieces) {
      if (find(tokens, id)) continue;
      counter.remove();
      label.remove();
      this.#pieces.delete(id);
    }
    for (const token of tokens) this.#drawToken(token);
    const [from, ...others] = [selected, ...targets].map((id) => find(tokens, id));
    byId("sights").replaceChildren(...others.flatMap((to) => (from && to ? this.#sight(from, to) : [])));
  }

  #drawGround() {
    const { scene } = this.table;
    const ground = JSON.stringify([scene._id, scene.walls, scene.regions]);
    if (ground === this.#ground) return;
    this.#ground = ground;
    this.grid = new Grid(scene);
    const { bounds, size } = this.grid;
    const view = [
      bounds.x - size / 3,
      bounds.y - size / 3,
      bounds.width + size / 1.5,
      bounds.height + size / 1.5,
    ];
    this.#map.setAttribute("viewBox", view.join(" "));
    this.#map.style.setProperty("--space", `${size}px`);
    byId("ground").replaceChildren(...drawGround(scene, this.grid));
    labelRegions(byId("ground"));
  }

  /**
   * @param {Data} from
   * @param {Data} to
   */
  #sight(from, to) {
    const [start, end] = [this.grid.centreOf(from), this.grid.centreOf(to)];
    return svg("line", { x1: start.x, y1: start.y, x2: end.x, y2: end.y });
  }

  /** @param {Data} token */
  #drawToken(token) {
    const piece = this.#pieces.get(token._id) ?? this.#newPiece(token._id);
    const look = describe(this.table, token);
    const states = Object.entries(look.flags).flatMap(([state, holds]) => (holds ? state : []));
    const spaces = Math.min(token.width, token.height);
    piece.counter.setAttribute("class", ["token", look.side, ...states].join(" "));
    piece.counter.ariaLabel = look.name || "A token";
    piece.counter.replaceChildren(svg("g", { transform: `scale(${spaces})` }, ...drawCounter(look)));
    piece.label.firstElementChild?.replaceWith(svg("text", { y: 50 * spaces + 11 }, look.name));
    this.#place(token._id, this.grid.centreOf(token));
    const change = (look.bar?.value ?? Number.NaN) - (piece.health ?? Number.NaN);
    if (change && look.flags.owned) piece.label.append(floating(change));
    piece.health = look.bar?.value;
  }

  /** @param {string} id */
  #newPiece(id) {
    const counter = svg("g", { role: "button", tabindex: 0 });
    const piece = { counter, label: svg("g", { class: "label" }, svg("text", {})), health: undefined };
    counter.onpointerdown = (event) => this.#press(event, counter, id);
    counter.onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") this.#choose(id, event.shiftKey);
      if (event.key.toLowerCase() === "t") this.#target(id, event.shiftKey);
    };
    byId("tokens").append(counter);
    byId("labels").append(piece.label);
    this.#pieces.set(id, piece);
    return piece;
  }

  /**
   * @param {string} id
   * @param {Point} centre
   */
  #place(id, { x, y }) {
    const { counter, label } = this.#pieces.get(id) ?? {};
    for (const part of [counter, label]) {
      part?.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${this.grid.size / 100})`);
    }
  }

  /**
   * @param {PointerEvent} press
   * @param {SVGElement} counter
   * @param {string} id
   */
  #press(press, counter, id) {
    // A Mac's one button makes a right click with Ctrl.
    if (press.button === 2 || press.ctrlKey) return this.#target(id, press.shiftKey);
    const token = find(this.table.tokens, id);
    if (press.button !== 0 || !token || !this.#choose(id, press.shiftKey)) return;
    /** @type {Point | undefined} */
    let moved;
    counter.setPointerCapture(press.pointerId);
    counter.onpointermove = (move) => {
      if (!moved && Math.hypot(move.x - press.x, move.y - press.y) < DRAG_STARTS_AT) return;
      moved = this.#dragged(token, press, move);
      this.#place(id, this.grid.centreOf({ ...token, ...moved }));
    };
    counter.onlostpointercapture = () => {
      counter.onpointermove = null;
      if (moved) this.table.updateToken(token, moved);
    };
  }

  /**
   * A token moves by whole spaces, so one of any size that began on the grid stays on it.
   * @param {Data} token
   * @param {Point} press
   * @param {Point} move
   */
  #dragged(token, press, move) {
    const scale = this.#map.getScreenCTM()?.a ?? 1;
    const from = this.grid.snapped(this.grid.centreOf(token));
    const to = this.grid.snapped({
      x: from.x + (move.x - press.x) / scale,
      y: from.y + (move.y - press.y) / scale,
    });
    return { x: Math.round(token.x + to.x - from.x), y: Math.round(token.y + to.y - from.y) };
  }

  /**
   * Selects a token of one's own, and targets any other.
   * @param {string} id
   * @param {boolean} adding
   * @returns {boolean} Whether it was selected.
   */
  #choose(id, adding) {
    const token = find(this.table.tokens, id);
    const own = !adding && token !== undefined && this.table.owns(this.table.actorOf(token));
    if (own) this.table.select(id);
    else this.#target(id, adding);
    return own;
  }

  /**
   * @param {string} id
   * @param {boolean} adding
   */
  #target(id, adding) {
    const { targets } = this.table;
    const others = adding ? targets.filter((each) => each !== id) : [];
    this.table.target(targets.includes(id) ? others : [...others, id]);
  }
}

/** @param {number} change */
function floating(change) {
  const text = svg(
    "text",
    { class: change < 0 ? "loss" : "gain" },
    `${change < 0 ? "−" : "+"}${Math.abs(change)}`,
  );
  text.onanimationend = () => text.remove();
  return text;
}

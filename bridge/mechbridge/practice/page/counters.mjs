/** How a token looks. It is drawn on a space 100 wide, around 0, and the map scales it. */

import { svg } from "./elements.mjs";

/** @import { Data, Table } from "./table.mjs" */

/** @type {Record<string, string>} */
const SIDES = { 1: "friendly", 0: "neutral" };
/** @type {Record<string, string>} */
const STATUS_MARKS = { dead: "✕", prone: "▼", unconscious: "z" };
const RETICLE = "M-48-28v-20h20M28-48h20v20M48 28v20h-20M-28 48h-20v-20";

/**
 * @param {Table} table
 * @param {Data} token
 */
export function describe(table, token) {
  const actor = table.actorOf(token);
  const combatant = table.combat?.combatants[table.combat.turn];
  /** @type {Data[]} */
  const effects = actor?.effects.filter((/** @type {Data} */ each) => !each.disabled) ?? [];
  const flags = {
    selected: token._id === table.selected,
    targeted: table.targets.includes(token._id),
    concealed: token.hidden,
    owned: table.owns(actor),
    acting: combatant?.tokenId === token._id,
    down: effects.some((effect) => effect.flags.core?.overlay),
  };
  const bar = table.shows(token, "displayBars") ? barOf(table, token) : undefined;
  return {
    name: table.shows(token, "displayName") ? String(token.name) : "",
    side: SIDES[token.disposition] ?? "hostile",
    rotation: Number(token.rotation),
    effects: effects.filter((effect) => effect.statuses.length),
    flags,
    bar,
  };
}

/** @typedef {ReturnType<typeof describe>} Look */

/**
 * @param {Table} table
 * @param {Data} token
 */
export function barOf(table, token) {
  const path = String(token.bar1?.attribute).split(".");
  const { value, max } = path.reduce((data, key) => data?.[key], table.actorOf(token)?.system) ?? {};
  return max > 0 ? { value: Number(value), max, share: Math.max(0, Math.min(1, value / max)) } : undefined;
}

/** @param {Look} look */
export function drawCounter({ name, rotation, effects, flags, bar }) {
  return [
    svg("circle", { class: "halo", r: 47 }),
    svg("path", { class: "facing", d: "M-18 34 0 54 18 34Z", transform: `rotate(${rotation})` }),
    svg("circle", { class: "body", r: 40 }),
    svg("circle", { class: "plate", r: 35 }),
    flags.down
      ? svg("path", { class: "cross", d: "M-18-18 18 18M18-18-18 18" })
      : svg("text", { class: "initials", y: bar ? -11 : 0 }, initials(name)),
    bar && !flags.down && drawBar(bar, flags.owned),
    flags.targeted && svg("path", { class: "reticle", d: RETICLE }),
    ...effects.filter((effect) => !effect.flags.core?.overlay).map(drawStatus),
  ].flatMap((part) => part || []);
}

/**
 * @param {NonNullable<Look["bar"]>} bar
 * @param {boolean} withFigures
 */
function drawBar({ value, max, share }, withFigures) {
  const health = share > 0.5 ? "sound" : share > 0.25 ? "hurt" : "failing";
  return svg(
    "g",
    { class: `bar ${health}`, transform: "translate(0 15)" },
    svg("rect", { x: -35, y: -11, width: 70, height: 22, rx: 6 }),
    svg("rect", { class: "left", x: -33, y: -9, width: 66 * share, height: 18, rx: 4 }),
    withFigures && svg("text", {}, `${value}/${max}`),
  );
}

/**
 * @param {Data} effect
 * @param {number} place
 */
function drawStatus({ name, statuses }, place) {
  return svg(
    "g",
    { class: "status", transform: `translate(-38 ${-28 + 26 * place})` },
    svg("title", {}, name),
    svg("circle", { r: 13 }),
    svg("text", {}, STATUS_MARKS[statuses[0]] ?? name.charAt(0)),
  );
}

/** @param {string} name */
function initials(name) {
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? ["?"];
  const letters = words.length > 1 ? words.map((word) => [...word][0]) : [...words[0]];
  return letters.slice(0, 2).join("");
}

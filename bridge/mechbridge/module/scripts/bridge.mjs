/**
 * The line to the bridge.
 *
 * A request keeps one id however often it is sent, so it acts at most once. A slow action is told from
 * a dead bridge by pinging: the wait goes on for as long as pings are answered.
 */

import { CHANNEL, MODULE } from "./contract.mjs";
import { t, warn } from "./words.mjs";

/** @import { Reply, Request } from "./contract.mjs" */

const PATIENCE = 1000;
const PINGS = 2;
const HEARTBEAT = { online: 30_000, offline: 3000 };
const SECOND_TRY_WITHIN = 60_000;

/** @type {Map<string, (reply: Reply) => void>} */
const listeners = new Map();

/**
 * The ids of requests that met silence, by their text. The bridge may have heard one, so a user who
 * tries the same again is given the same id.
 * @type {Map<string, string>}
 */
const inDoubt = new Map();

/** @type {{state: "connecting" | "online" | "offline", user?: string, version?: string}} */
export const presence = { state: "connecting" };
export const changes = new EventTarget();

let heartbeat = 0;
let repliesHeard = 0;

export function connect() {
  game.socket.on(CHANNEL, receive);
  Hooks.on("userConnected", (user, connected) => {
    if (connected && user.isGM && presence.state !== "online") ping();
    if (!connected && user.id === presence.user) become("offline");
  });
  ping();
}

/**
 * @param {Request} request
 * @returns {Promise<Reply>} The first reply. A waiting action that is refused later is reported then.
 */
export async function ask(request) {
  if (presence.state !== "online" && !(await ping(1))) {
    return { status: "unanswered", reason: t("Bridge.Absent") };
  }
  const text = JSON.stringify(request);
  const id = inDoubt.get(text) ?? foundry.utils.randomID();
  const first = firstReply(id);
  first.then(() => inDoubt.delete(text));
  do {
    emit(id, request);
    const reply = await within(PATIENCE, first);
    if (reply) return reply;
  } while (await Promise.race([first, ping()]));
  first.then(reportRefusal);
  inDoubt.set(text, id);
  setTimeout(() => inDoubt.delete(text), SECOND_TRY_WITHIN);
  return { status: "unanswered", reason: t("Bridge.Silent") };
}

/** Whether the bridge answers. */
export async function ping(tries = PINGS) {
  const [id, heardBefore] = [foundry.utils.randomID(), repliesHeard];
  /** @type {Promise<Reply>} */
  const answer = new Promise((resolve) => listeners.set(id, resolve));
  answer.then((reply) => noteVersion(reply.data?.version));
  for (let sent = 0; sent < tries; sent++) {
    emit(id, { action: "ping" });
    if (await within(PATIENCE, answer)) return true;
  }
  // On a slow line the answer may yet come, and it still shows that the bridge is there.
  setTimeout(() => listeners.delete(id), HEARTBEAT.online);
  if (repliesHeard === heardBefore) become("offline");
  return presence.state === "online";
}

/** What to tell the user if the module's version is not the bridge's. */
export function mismatch() {
  const own = game.modules.get(MODULE).version;
  return presence.version && presence.version !== own
    ? t("Bridge.Mismatch", { module: own, bridge: presence.version })
    : "";
}

/** @param {unknown} version */
function noteVersion(version) {
  if (typeof version !== "string" || version === presence.version) return;
  presence.version = version;
  if (mismatch()) warn(mismatch());
  changes.dispatchEvent(new Event("change"));
}

/**
 * @param {string} id
 * @returns {Promise<Reply>}
 */
function firstReply(id) {
  return new Promise((resolve) => {
    listeners.set(id, (reply) => {
      resolve(reply);
      listeners.set(id, reportRefusal);
    });
  });
}

/** @param {Reply} reply */
function reportRefusal({ status, reason = "" }) {
  if (status === "refused") warn(reason);
}

/**
 * @param {string} id
 * @param {Request} request
 */
function emit(id, request) {
  game.socket.emit(CHANNEL, { ...request, v: 1, kind: "request", id });
}

/**
 * @param {Reply | null} reply
 * @param {string} sender Added by Foundry's server, so it cannot be forged.
 */
function receive(reply, sender) {
  if (reply?.kind !== "reply" || !reply.id || !game.users.get(sender)?.isGM) return;
  const listener = listeners.get(reply.id);
  if (!listener) return;
  repliesHeard++;
  presence.user = sender;
  become("online");
  listener(reply);
  if (reply.status !== "waiting") listeners.delete(reply.id);
}

/** @param {"online" | "offline"} state */
function become(state) {
  clearTimeout(heartbeat);
  heartbeat = window.setTimeout(() => ping(), HEARTBEAT[state]);
  if (presence.state === state) return;
  presence.state = state;
  changes.dispatchEvent(new Event("change"));
}

/**
 * @param {number} milliseconds
 * @param {Promise<Reply>} reply
 * @returns {Promise<Reply | undefined>}
 */
function within(milliseconds, reply) {
  return Promise.race([reply, new Promise((resolve) => setTimeout(resolve, milliseconds))]);
}

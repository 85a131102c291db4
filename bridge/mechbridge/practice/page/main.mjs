import { applyTheme, showBar } from "./bar.mjs";
import { Chat } from "./chat.mjs";
import { Client } from "./client.mjs";
import { showCombat } from "./combat.mjs";
import { byId } from "./elements.mjs";
import { showGuide } from "./guide.mjs";
import * as hooks from "./hooks.mjs";
import { showHandles, showHud } from "./hud.mjs";
import { BattleMap } from "./map.mjs";
import { Table } from "./table.mjs";

applyTheme();

const seat = new URLSearchParams(location.search).get("seat")?.toLowerCase() === "player" ? "player" : "gm";
const table = await Table.join(seat);
table.socket.on("shutdown", () => location.reload());
table.socket.on("disconnect", () => /** @type {HTMLDialogElement} */ (byId("closed")).showModal());

const client = new Client(table);
await client.loadModule();

showBar(table, client, seat);
showGuide(table);
showCombat(table);
const map = new BattleMap(table);
showHud(table, client, map);
showHandles(table, map);
new Chat(table, client);
client.rendered("renderPlayers", {}, byId("players"));
table.view(table.scene._id);
hooks.call("ready");

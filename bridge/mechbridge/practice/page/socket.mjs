/** As much of a socket.io client as one websocket needs: events, acks and the heartbeat. */

export class Socket {
  /** @type {Map<string, ((...values: any[]) => void)[]>} */
  #listeners = new Map();
  /** @type {Map<string, (value: any) => void>} */
  #acks = new Map();
  #calls = 0;
  #wire;

  /** @param {string} session */
  constructor(session) {
    this.#wire = new WebSocket(
      `ws://${location.host}/socket.io/?session=${session}&EIO=4&transport=websocket`,
    );
    this.#wire.onmessage = (event) => this.#receive(event.data);
    this.#wire.onclose = () => this.#tell("disconnect", []);
  }

  /**
   * @param {string} name
   * @param {(...values: any[]) => void} listener
   */
  on(name, listener) {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
  }

  /** @param {unknown[]} event Its name, then its arguments. */
  emit(...event) {
    this.#wire.send(`42${JSON.stringify(event)}`);
  }

  /**
   * @param {unknown[]} event
   * @returns {Promise<any>} The ack.
   */
  call(...event) {
    const id = String(this.#calls++);
    this.#wire.send(`42${id}${JSON.stringify(event)}`);
    return new Promise((resolve) => this.#acks.set(id, resolve));
  }

  /** @param {string} packet */
  #receive(packet) {
    const [, kind, id = "", body = ""] = /^(4[23]|\d)(\d*)(.*)$/s.exec(packet) ?? [];
    if (kind === "0") this.#wire.send("40");
    if (kind === "2") this.#wire.send("3");
    if (kind === "42") {
      const [name, ...values] = JSON.parse(body);
      this.#tell(name, values);
    }
    if (kind === "43") {
      this.#acks.get(id)?.(JSON.parse(body)[0]);
      this.#acks.delete(id);
    }
  }

  /**
   * @param {string} name
   * @param {unknown[]} values
   */
  #tell(name, values) {
    for (const listener of this.#listeners.get(name) ?? []) listener(...values);
  }
}

// Calls to the service. URLs are relative to the page, so a proxy may add a path prefix.

const LOGGED_MESSAGES = 6;

const utf8 = (text) => [...new TextEncoder().encode(text)];

export const urlOf = (path) => new URL(path, document.baseURI).href;

/** Its `problem` is the service's problem document, if one came. */
export class ServiceError extends Error {
  constructor(problem) {
    super(problem?.detail);
    this.problem = problem;
  }
}

export async function call(path, key, { body, signal }) {
  // A header holds bytes, and the service compares them with its key's UTF-8.
  const authorization = key && { "X-API-Key": String.fromCharCode(...utf8(key)) };
  const headers = { "Content-Type": "application/json", ...authorization };
  let response, reply;
  try {
    response = await fetch(urlOf(path), { method: body ? "POST" : "GET", headers, body, signal });
    reply = await response.json();
  } catch {
    throw new ServiceError(); // no connection, or a proxy's error page
  }
  if (!response.ok) throw new ServiceError(reply);
  return reply;
}

/** Live captions over one WebSocket. Text can be added, but never taken back. */
export class Stream {
  committed = "";
  tentative = "";
  unanswered = 0;
  log = [];
  #sent = "";
  #socket;
  #opened;

  constructor(restore, key, { onUpdate, onError }) {
    const query = restore.length ? `?restore=${restore}` : "";
    this.url = urlOf(`punctuate/stream${query}`).replace(/^http/, "ws");
    // A browser cannot give a WebSocket headers, so the key goes as a subprotocol.
    const escaped = utf8(key).map((byte) => `%${byte.toString(16).padStart(2, "0")}`);
    this.#socket = new WebSocket(this.url, key ? ["judou", `key.${escaped.join("")}`] : []);
    this.#opened = new Promise((resolve) => (this.#socket.onopen = resolve));

    const end = (problem) => {
      this.close();
      if (this.unanswered) onError(new ServiceError(problem)); // an idle stream may time out
    };
    this.#socket.onclose = () => end();
    this.#socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      if (!("committed" in reply)) return end(reply);
      this.committed += reply.committed;
      this.tentative = reply.tentative;
      this.unanswered -= 1;
      this.#record(`← ${data}`);
      onUpdate(this);
    };
  }

  canContinue(speech) {
    return this.#socket.readyState <= WebSocket.OPEN && speech.startsWith(this.#sent);
  }

  /** Takes all the speech so far, and sends what is new. */
  send(speech, final) {
    const message = JSON.stringify({ text: speech.slice(this.#sent.length), ...(final && { final }) });
    this.#sent = speech;
    this.unanswered += 1;
    this.#record(`→ ${message}`);
    this.#opened.then(() => this.#socket.send(message));
  }

  close() {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #record(line) {
    this.log = [...this.log, line].slice(-LOGGED_MESSAGES);
  }
}

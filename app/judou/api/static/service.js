// Calls to the service. URLs are relative to the page, so a proxy may add a path prefix.

import { say } from "./words.js";

const LOGGED_MESSAGES = 6;
const LONGEST_LOGGED = 500; // This counts characters.
const IDLE = 408; // A stream that nobody types into is closed, which is no failure.

const utf8 = (text) => [...new TextEncoder().encode(text)];

/** A list in `query` becomes a repeated parameter, and an empty value is left out. */
export function urlOf(path, query = {}) {
  const url = new URL(path, document.baseURI);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat().filter(Boolean)) url.searchParams.append(name, value);
  }
  return url.href;
}

/** Its `problem` is the service's problem document, if one came. */
export class ServiceError extends Error {
  constructor(problem) {
    super(problem?.detail);
    this.problem = problem;
  }
}

/** A browser may lose the answer to an upload that is refused early, so the page checks first. */
export function checkSize({ size }, limit) {
  const counts = [size, limit].map((count) => count.toLocaleString("en"));
  const detail = say("it has {} bytes, and the limit is {} bytes", ...counts);
  if (size > limit) throw new ServiceError({ status: 413, detail });
}

/** Gives the answer's `content` as text, and its `headers`. */
export async function call(path, key, { body, signal }) {
  // A header holds bytes, and the service compares them with its key's UTF-8.
  const authorization = key && { "X-API-Key": String.fromCharCode(...utf8(key)) };
  const type = typeof body === "string" && { "Content-Type": "application/json" };
  const headers = { ...type, ...authorization };
  let response, content;
  try {
    response = await fetch(urlOf(path), { method: body ? "POST" : "GET", headers, body, signal });
    content = await response.text();
  } catch {
    throw new ServiceError(); // There is no connection.
  }
  if (response.ok) return { content, headers: response.headers };
  const refusedByProxy = response.status === 413 && { status: 413, detail: say("a proxy refused it") };
  throw new ServiceError(parse(content) ?? (refusedByProxy || undefined));
}

export async function callForJson(path, key, options) {
  const reply = parse((await call(path, key, options)).content);
  if (!reply) throw new ServiceError();
  return reply;
}

function parse(content) {
  try {
    return JSON.parse(content);
  } catch {
    return undefined; // A proxy has answered with a page of its own.
  }
}

/** Live captions over one WebSocket. Text can be added, but never taken back. */
export class Stream {
  committed = "";
  tentative = "";
  turnEnd;
  unanswered = 0;
  log = [];
  #sent = "";
  #socket;
  #opened;

  constructor(options, key, { onUpdate, onError }) {
    this.url = urlOf("punctuate/stream", options).replace(/^http/, "ws");
    // A browser cannot give a WebSocket headers, so the key goes as a subprotocol.
    const escaped = utf8(key).map((byte) => `%${byte.toString(16).padStart(2, "0")}`);
    this.#socket = new WebSocket(this.url, key ? ["judou", `key.${escaped.join("")}`] : []);
    this.#opened = new Promise((resolve) => (this.#socket.onopen = resolve));

    const end = (problem) => {
      this.close();
      if (problem?.status !== IDLE && (problem || this.unanswered)) onError(new ServiceError(problem));
    };
    this.#socket.onclose = () => end();
    this.#socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      if (!("committed" in reply)) return end(reply);
      this.committed += reply.committed;
      this.tentative = reply.tentative;
      this.turnEnd = reply.turn_end;
      this.unanswered = Math.max(this.unanswered - 1, 0); // A closing stream answers once more.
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
    this.log = [...this.log, line.length > LONGEST_LOGGED ? `${line.slice(0, LONGEST_LOGGED)}…` : line].slice(-LOGGED_MESSAGES);
  }
}

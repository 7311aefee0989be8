// Sends the form as it changes, and shows the answer. URLs are relative, to work behind a proxy.

import { curlCommand } from "./curl.js";
import { markedSpeech, tripleRow } from "./result.js";

const TYPING_PAUSE = 150; // milliseconds
const DEFAULT_DOMAIN = "navigation";

const byId = (id) => document.getElementById(id);
const form = byId("request");
const fields = form.elements;
let latest = new AbortController();
let timer;

function currentRequest() {
  const route = fields.route.value;
  const request = { text: fields.text.value };
  if (route === "understand" && fields.domain.length > 1) request.domain = fields.domain.value;
  if (fields.partial.checked) request.final = false;
  return { url: new URL(route, document.baseURI).href, request };
}

async function call(url, options = {}) {
  // A header holds bytes, and the service compares them with its key's UTF-8.
  const key = String.fromCharCode(...new TextEncoder().encode(fields.key.value));
  const headers = { "Content-Type": "application/json", ...(key && { "X-API-Key": key }) };
  const response = await fetch(url, { ...options, headers });
  if (response.status === 401) byId("key").hidden = false;
  return { status: response.status, reply: await response.json() };
}

async function update() {
  cancel();
  const { signal } = latest;
  const { url, request } = currentRequest();
  const body = JSON.stringify(request);
  const { status, reply } = await call(url, { method: "POST", body, signal }).catch(() => ({}));
  if (signal.aborted) return;
  if (status === 200) showResult(request.text, reply);
  else showProblem(status, reply);
  byId("curl").textContent = curlCommand(url, body, { needsKey: !byId("key").hidden });
  byId("response").textContent = JSON.stringify(reply, null, 2);
  byId("domains").hidden = !request.domain;
  byId("copied").textContent = "";
  byId("result").ariaBusy = "false";
}

/** An answer that is still on its way would be about older text. */
function cancel() {
  clearTimeout(timer);
  latest.abort();
  latest = new AbortController();
  byId("result").ariaBusy = "true";
}

function showResult(text, result) {
  const rows = (result.semantics ?? []).map(tripleRow);
  byId("problem").textContent = "";
  byId("speech").replaceChildren(...markedSpeech(text, result));
  byId("triples").querySelector("tbody").replaceChildren(...rows);
  byId("triples").hidden = !rows.length;
  byId("models").textContent = Object.values(result.models).join(" · ");
  byId("remark").textContent = [
    ...(result.semantics?.length === 0 && text.trim() ? ["No triples in this text."] : []),
    ...("settled" in result ? ["The dotted part may change as more is said."] : []),
  ].join(" ");
}

function showProblem(status, problem) {
  showResult("", { marks: [], models: {} });
  byId("problem").textContent =
    status === 401
      ? "This service needs its API key. Enter it above."
      : problem?.detail
        ? `${problem.title}: ${problem.detail}`
        : "The service did not answer. Check that it is still running.";
}

async function listDomains() {
  const { reply } = await call("models").catch(() => ({}));
  const taggers = (reply?.models ?? []).filter(({ task }) => task === "understanding");
  fields.domain.replaceChildren(
    ...taggers.map(({ name }) => new Option(name, name, false, name === DEFAULT_DOMAIN)),
  );
}

async function copyCommand() {
  getSelection().selectAllChildren(byId("curl"));
  try {
    await navigator.clipboard.writeText(byId("curl").textContent);
    byId("copied").textContent = "Copied";
  } catch {
    // Browsers keep the clipboard API from plain HTTP pages, except on localhost.
    byId("copied").textContent = document.execCommand("copy") ? "Copied" : "Selected: copy it now";
  }
}

function changed(event) {
  cancel();
  if (event.isComposing) return; // an input method is still showing its spelling
  const refresh = event.target === fields.key ? () => listDomains().then(update) : update;
  timer = setTimeout(refresh, TYPING_PAUSE);
}

form.addEventListener("input", changed);
form.addEventListener("compositionend", changed);
form.addEventListener("submit", (event) => event.preventDefault());
byId("copy").addEventListener("click", copyCommand);
for (const example of form.querySelectorAll(".examples button")) {
  example.addEventListener("click", () => {
    fields.text.value = example.dataset.text;
    fields.route.value = example.dataset.route;
    fields.domain.value = DEFAULT_DOMAIN;
    update();
  });
}
listDomains().then(update);

// Sends the form whenever it changes, and shows the answer.

import { curlCommand } from "./curl.js";
import { EXAMPLES } from "./examples.js";
import { byId, element, showCaptions, showProblem, showPrompt, showResult } from "./result.js";
import { ServiceError, Stream, call, urlOf } from "./service.js";

// Milliseconds
const TYPING_PAUSE = 150;
const SPEAKING_PACE = 250;
const TIMEOUT = 25_000; // a little past the service's default deadline

const DEFAULT_DOMAIN = "navigation";

const form = byId("request");
const fields = form.elements;
const isLive = () => fields.task.value === "live";
const restore = () => new FormData(form).getAll("restore");

let request = new AbortController();
let stream, nextUpdate, timeout;
let knowsModels = false;
let ownText = false;

async function update({ final = false } = {}) {
  cancel();
  const { signal } = request;
  if (!isLive()) stream?.close();
  byId("command").hidden ||= isLive() || !fields.text.value.trim();
  byId("socket").hidden ||= !isLive() || !fields.text.value.trim();
  if (!fields.text.value.trim()) {
    stream?.close();
    showPrompt();
    return setWaiting(false);
  }
  setWaiting(true);
  try {
    if (!knowsModels) offer(await call("models", fields.key.value, { signal }));
    await (isLive() ? sendToStream(final) : post(signal));
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    if (!signal.aborted) fail(error);
  }
}

/** An answer that is still on its way would be about older text. */
function cancel() {
  clearTimeout(nextUpdate);
  request.abort();
  request = new AbortController();
}

function setWaiting(waiting) {
  clearTimeout(timeout);
  if (waiting) timeout = setTimeout(() => fail(new ServiceError()), TIMEOUT);
  byId("result").ariaBusy = String(waiting);
  byId("waiting").textContent = waiting ? "Waiting for the service…" : "";
}

/** List the service's domains, and turn off the switches that its punctuator has no head for. */
function offer({ models }) {
  const taggers = models.filter(({ task }) => task === "understanding");
  fields.domain.replaceChildren(
    ...taggers.map(({ name }) => new Option(name, name, false, name === DEFAULT_DOMAIN)),
  );
  const restorable = models.flatMap((model) => model.restore ?? []);
  for (const box of fields.restore) box.checked &&= restorable.includes(box.value);
  knowsModels = true;
}

async function post(signal) {
  const [path, text] = [fields.task.value, fields.text.value];
  const domain = path === "understand" && fields.domain.length > 1 && fields.domain.value;
  const body = JSON.stringify({
    text,
    ...(domain && { domain }),
    ...(restore().length && { restore: restore() }),
  });
  const needsKey = !byId("key").hidden;
  byId("domains").hidden = !domain;
  byId("command").hidden = false;
  byId("key-note").hidden = !needsKey;
  byId("curl").textContent = curlCommand(urlOf(path), body, { needsKey });
  byId("copied").textContent = byId("response").textContent = "";

  const result = await call(path, fields.key.value, { body, signal });
  byId("response").textContent = JSON.stringify(result, null, 2);
  showResult(text, result);
  setWaiting(false);
}

/** A change to what was already sent starts a new stream. */
function sendToStream(final) {
  if (!stream?.canContinue(fields.text.value)) {
    stream?.close();
    stream = new Stream(restore(), fields.key.value, { onUpdate: showStream, onError: fail });
  }
  stream.send(fields.text.value, final);
}

function showStream() {
  showCaptions(stream);
  byId("socket").hidden = false;
  byId("messages").textContent = [stream.url, ...stream.log].join("\n");
  setWaiting(stream.unanswered > 0);
}

function fail({ problem }) {
  cancel();
  stream?.close();
  setWaiting(false);
  byId("response").textContent = JSON.stringify(problem, null, 2);
  if (problem?.status === 401) {
    byId("key").hidden = false;
    const cause = fields.key.value ? "The service refused that key" : "This service needs a key";
    showProblem(`${cause}. Enter ${fields.key.value ? "another" : "it"} in the API key box above.`);
  } else if (problem?.detail) {
    showProblem(`${problem.title}: ${problem.detail}`);
  } else {
    showProblem("The service did not answer. Check that it is running, and submit again.");
  }
}

function pickTask() {
  const examples = EXAMPLES[fields.task.value];
  byId("examples").replaceChildren(
    ...examples.map((example) => {
      const onclick = () => tryExample(example).then(revealResult);
      return element("button", { type: "button", onclick }, example.name);
    }),
  );
  byId("submit").textContent = isLive() ? "End speech" : "Submit";
  byId("domains").hidden = true;
  return ownText ? update() : tryExample(examples[0]);
}

function tryExample(example) {
  markExample(example);
  stream?.close();
  if (knowsModels) fields.domain.value = DEFAULT_DOMAIN;
  if (isLive()) return speak(example.text.match(/\w+ ?|.{1,2}/gu), 1);
  fields.text.value = example.text;
  return update();
}

function markExample(example) {
  ownText = !example;
  byId("translation").textContent = example?.english ?? "";
  for (const button of byId("examples").children) {
    button.ariaPressed = String(button.textContent === example?.name);
  }
}

/** Type an example a word at a time, as a recogniser would send it. */
async function speak(words, count) {
  fields.text.value = words.slice(0, count).join("");
  const final = count === words.length;
  const updated = update({ final });
  const { signal } = request;
  await updated;
  if (!final && !signal.aborted) nextUpdate = setTimeout(speak, SPEAKING_PACE, words, count + 1);
}

function revealResult() {
  byId("result").scrollIntoView({ block: "nearest" });
}

function changed({ target, isComposing }) {
  if (target === fields.text) markExample(null);
  else stream?.close(); // its options are fixed when it opens
  if (target.name === "task") return pickTask();
  cancel();
  if (isComposing) return setWaiting(false); // an input method is still showing its spelling
  setWaiting(true);
  nextUpdate = setTimeout(update, isLive() && target === fields.text ? 0 : TYPING_PAUSE);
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

form.addEventListener("input", changed);
form.addEventListener("compositionend", changed);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  revealResult(); // for the waiting state, and again once the result has its size
  update({ final: true }).then(revealResult);
});
byId("copy").addEventListener("click", copyCommand);
pickTask();

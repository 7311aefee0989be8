// Sends the form whenever it changes, and shows the answer.

import { curlCommand, curlUpload } from "./curl.js";
import { EXAMPLES } from "./examples.js";
import { FileError, explain, formatOf, isTimed, pack, readBytes, unpack } from "./files.js";
import { apiKey, fields, form, offer, offered, resetDomain } from "./form.js";
import { restoreSaved, save, showOptions, showSubmit, textOptions } from "./form.js";
import { byId, element, showCaptions, showFile, showProblem, showPrompt, showResult } from "./result.js";
import { ServiceError, Stream, call, callForJson, checkSize, urlOf } from "./service.js";
import { isChinese, say, translatePage } from "./words.js";

// These are in milliseconds.
const TYPING_PAUSE = 150;
const SPEAKING_PACE = 250;
const TIMEOUT = 25_000; // This is a little past the service's default deadline.

const LARGEST_SAVED_FILE = 2_000_000; // Session storage has no room for more bytes.

const isLive = () => fields.task.value === "live";
const isFile = () => fields.task.value === "file";

let request = new AbortController();
let stream, nextUpdate, timeout, file, fileBytes;
let timedFormat = fields.to.value; // A file without times must not change what the next one gets.
let ownText = false;
let unspoken = []; // These words of a live example are still to come.
let speechHasEnded = false;

async function update() {
  cancel();
  const { signal } = request;
  const isEmpty = isFile() ? !file : !fields.text.value.trim();
  if (isEmpty || !isLive()) stream?.close();
  byId("command").hidden ||= isEmpty || isLive();
  byId("socket").hidden ||= isEmpty || !isLive();
  if (isEmpty) {
    showPrompt(say(`${isFile() ? "Drop a file on this page" : "Type something above"}, or pick an example.`));
    showSubmit();
    return setWaiting(false);
  }
  setWaiting(true);
  try {
    if (!offered) offer(await callForJson("models", apiKey(), { signal }));
    await (isLive() ? sendToStream() : isFile() ? upload(signal) : post(signal));
  } catch (error) {
    if (!(error instanceof ServiceError || error instanceof FileError)) throw error;
    if (!signal.aborted) fail(error);
  }
}

/** An answer that is still on its way would be about older text. */
function cancel() {
  clearTimeout(nextUpdate);
  request.abort();
  request = new AbortController();
}

function setWaiting(waiting, patience = TIMEOUT) {
  clearTimeout(timeout);
  if (waiting) timeout = setTimeout(() => fail(new ServiceError()), patience);
  byId("result").ariaBusy = String(waiting);
  byId("waiting").textContent = waiting ? say("Waiting for the service…") : "";
}

async function post(signal) {
  const [path, text] = [fields.task.value, fields.text.value];
  const domain = !byId("domains").hidden && fields.domain.value;
  const body = JSON.stringify({ text, ...(domain && { domain }), ...textOptions() });
  checkSize(new Blob([body]), offered.limits.max_body_bytes);
  showCommand((needsKey) => curlCommand(urlOf(path), body, { needsKey }));
  const result = await callForJson(path, apiKey(), { body, signal });
  byId("response").textContent = JSON.stringify(result, null, 2);
  showResult(text, result);
  setWaiting(false);
}

async function upload(signal) {
  const { limits } = offered;
  const formats = { from: formatOf(file), to: fields.to.value, encoding: fields.encoding.value };
  const url = urlOf("transcripts", { ...formats, ...textOptions() });
  checkSize(file, limits.max_file_bytes);
  byId("command").hidden = true;
  const body = await readBytes(file);
  if (signal.aborted) return;
  fileBytes = body;
  const example = EXAMPLES.file.find((each) => each.content === new TextDecoder().decode(body));
  showCommand((needsKey) => curlUpload(url, file.name, { needsKey, content: example?.content }));
  setWaiting(true, TIMEOUT + limits.file_deadline * 1000);
  const { content, headers } = await call(url, apiKey(), { body, signal });
  if (!content.replace(/^WEBVTT/, "").trim()) {
    throw new FileError(formats.to === "review" ? "Nothing is in doubt." : "{} has no speech in it.", file);
  }
  const extension = headers.get("Content-Disposition").match(/\.\w+/)[0];
  showFile(content, `${file.name.replace(/\.[^.]*$/, "")}.punctuated${extension}`);
  setWaiting(false);
}

function showCommand(write) {
  const needsKey = !byId("key").hidden;
  byId("command").hidden = false;
  byId("key-note").hidden = !needsKey;
  byId("curl").textContent = write(needsKey);
  byId("copied").textContent = byId("response").textContent = "";
}

/** A change to what was already sent starts a new stream. */
function sendToStream() {
  checkSize(new Blob([fields.text.value]), offered.limits.max_body_bytes);
  if (!stream?.canContinue(fields.text.value)) {
    stream?.close();
    stream = new Stream(textOptions(), apiKey(), { onUpdate: showStream, onError: fail });
  }
  stream.send(fields.text.value, speechHasEnded);
  if (unspoken.length) nextUpdate = setTimeout(speak, SPEAKING_PACE);
}

/** Type an example's next word, as a recogniser would. Any later update goes on from there. */
function speak() {
  fields.text.value += unspoken.shift();
  fields.text.scrollTop = fields.text.scrollHeight;
  speechHasEnded = !unspoken.length;
  return update();
}

function showStream() {
  showCaptions(stream);
  showSubmit();
  byId("socket").hidden = false;
  byId("messages").textContent = [stream.url, ...stream.log].join("\n");
  setWaiting(stream.unanswered > 0);
}

function fail(error) {
  const { problem } = error;
  cancel();
  stream?.close();
  setWaiting(false);
  byId("response").textContent = JSON.stringify(problem, null, 2);
  if (error instanceof FileError) {
    showProblem(error.message);
  } else if (isFile() && problem?.status === 422) {
    showProblem(explain(problem.detail, file));
  } else if (problem?.status === 401) {
    askForKey();
  } else if (problem?.status === 413) {
    showProblem(say("That is too large: {}.", problem.detail));
  } else if (problem?.detail) {
    showProblem(`${problem.title}: ${problem.detail}`);
  } else {
    showProblem(say("The service did not answer. Check that it is running, and try again."));
  }
  showSubmit();
}

function askForKey() {
  const cause = apiKey() ? "The service refused that key" : "This service needs a key";
  byId("key").hidden = false;
  showProblem(say(`${cause}. Enter ${apiKey() ? "another" : "it"} in the API key box above.`));
  for (const id of ["problem", "key"]) byId(id).scrollIntoView({ block: "nearest" });
}

function pickTask({ keepText = ownText } = {}) {
  showTask();
  return (isFile() ? file : keepText) ? update() : tryExample(EXAMPLES[fields.task.value][0]);
}

function showTask() {
  byId("examples").replaceChildren(
    ...EXAMPLES[fields.task.value].map((example) => {
      const onclick = () => tryExample(example).then(revealResult);
      return element("button", { type: "button", onclick }, say(example.name));
    }),
  );
  [unspoken, speechHasEnded] = [[], false];
  byId("translation").textContent = "";
  showOptions();
}

function tryExample(example) {
  markExample(example);
  if (isFile()) return takeFile(new File([example.content], example.fileName));
  ownText = false;
  stream?.close();
  resetDomain();
  showOptions();
  fields.text.value = isLive() ? "" : example.text;
  if (!isLive()) return update();
  unspoken = example.text.match(/\w+ ?|.{1,2}/gu);
  return speak();
}

function markExample(example) {
  byId("translation").textContent = (!isChinese && example?.english) || "";
  for (const button of byId("examples").children) {
    button.ariaPressed = String(button.textContent === say(example?.name ?? ""));
  }
}

function takeFile(given) {
  if (file) fields.encoding.value = ""; // It was chosen for the last file.
  fields.to.value = isTimed(given) ? timedFormat : ""; // Subtitles need times.
  nameFile(given);
  return update();
}

function nameFile(given) {
  [file, fileBytes] = [given, undefined];
  byId("file-name").textContent = file.name;
}

function takeOwnFile(given) {
  fields.task.value = "file";
  showTask();
  takeFile(given).then(revealResult);
}

function revealResult() {
  byId("result").scrollIntoView({ block: "nearest" });
}

function changed({ target, isComposing }) {
  if (target === fields.text) {
    [ownText, unspoken, speechHasEnded] = [true, [], false];
    markExample(null);
  } else {
    stream?.close(); // Its options are fixed when it opens.
  }
  if (target.name === "task") return pickTask();
  if (target === fields.to && (!file || isTimed(file))) timedFormat = target.value;
  if (target === fields.file) {
    const [given] = target.files;
    target.value = ""; // The same file may be chosen again after it was edited.
    return given && takeOwnFile(given);
  }
  showOptions();
  cancel();
  if (isComposing) return setWaiting(false); // An input method is still showing its spelling.
  setWaiting(true);
  nextUpdate = setTimeout(update, isLive() && target === fields.text ? 0 : TYPING_PAUSE);
}

function submit(event) {
  event.preventDefault();
  // Enter in a box submits the form too. Neither that nor trying again cuts live speech short.
  const goesOn = byId("problem").textContent || [fields.key, fields.terms].includes(document.activeElement);
  if (!goesOn) [unspoken, speechHasEnded] = [[], true];
  revealResult(); // This shows the waiting state. The result's own size is known only later.
  update().then(revealResult);
}

function acceptDrop(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault(); // The browser would leave the page to show the file.
  if (event.type === "drop") takeOwnFile(event.dataTransfer.files[0]);
}

async function copyCommand() {
  getSelection().selectAllChildren(byId("curl"));
  try {
    await navigator.clipboard.writeText(byId("curl").textContent);
    byId("copied").textContent = say("Copied");
  } catch {
    // Browsers keep the clipboard API from plain HTTP pages, except on localhost.
    byId("copied").textContent = say(document.execCommand("copy") ? "Copied" : "Selected: copy it now");
  }
}

form.addEventListener("input", changed);
form.addEventListener("compositionend", changed);
form.addEventListener("submit", submit);
byId("copy").addEventListener("click", copyCommand);
addEventListener("dragover", acceptDrop);
addEventListener("drop", acceptDrop);
addEventListener("pagehide", () => {
  const bytes = fileBytes?.length <= LARGEST_SAVED_FILE ? pack(fileBytes) : undefined;
  save({ ownText, timedFormat, fileName: file?.name, bytes });
});

translatePage();
const saved = restoreSaved();
ownText = saved?.ownText ?? false;
timedFormat = saved?.timedFormat ?? timedFormat;
if (saved?.bytes) nameFile(new File([unpack(saved.bytes)], saved.fileName));
pickTask({ keepText: ownText || (Boolean(saved) && !isLive()) });

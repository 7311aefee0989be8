// The form's options: which of them the service offers, which are chosen, and their safekeeping.

import { byId } from "./result.js";
import { say } from "./words.js";

const DEFAULT_DOMAIN = "navigation";
const SAVED = "judou-demo";
const SAVED_FIELDS = ["task", "text", "terms", "script", "to", "encoding"];

export const form = byId("request");
export const fields = form.elements;

/** What `GET /models` answered, once it has. */
export let offered;
let savedChoices = {}; // These menus have no options until the service has answered.

const ofTask = (wanted) => offered?.models.filter(({ task }) => task === wanted) ?? [];
const learnt = () => [...fields.restore, fields.fluent];
const switches = () => [...learnt(), fields.redo_marks];
const isOn = (box) => box.checked && !box.disabled;

/** A key is often pasted with a space after it, and the service trims its own too. */
export const apiKey = () => fields.key.value.trim();

export function offer(models) {
  offered = models;
  const names = (task) => ofTask(task).map(({ name }) => name);
  const option = (name) => new Option(name, name, name === DEFAULT_DOMAIN, name === DEFAULT_DOMAIN);
  fields.domain.replaceChildren(...names("understanding").map(option));
  fields.punctuator.replaceChildren(new Option(say("automatic"), ""), ...names("punctuation").map(option));
  for (const [name, value] of Object.entries(savedChoices)) {
    if ([...fields[name].options].some((each) => each.value === value)) fields[name].value = value;
  }
  showOptions();
}

export function resetDomain() {
  if (offered) fields.domain.value = DEFAULT_DOMAIN;
}

/** Show the controls that the task has a use for, and disable those that no model can honour. */
export function showOptions() {
  const task = fields.task.value;
  document.body.dataset.task = task;
  byId("speech-input").hidden = task === "file";
  byId("file-input").hidden = task !== "file";
  byId("domains").hidden = task !== "understand" || fields.domain.length < 2;
  byId("punctuators").hidden = ofTask("punctuation").length < 2;
  showSubmit();
  if (!offered) return;

  const chosen = fields.punctuator.value;
  const punctuators = ofTask("punctuation").filter(({ name }) => !chosen || name === chosen);
  for (const box of learnt()) {
    const has = (model) => (box === fields.fluent ? model.fluent : model.restore.includes(box.value));
    box.disabled = !punctuators.some(has);
    box.parentElement.title = box.disabled ? say("The model has not learnt this") : "";
  }
  const taggers = ofTask("understanding").filter(({ name }) => name === fields.domain.value);
  const answering = task === "file" ? punctuators : punctuators.filter(answersTurns);
  byId("accuracy").textContent = describeAccuracy(task === "understand" ? taggers : answering);
}

/** After a failure the button sends again, and so must not end live speech. */
export function showSubmit() {
  const liveLabel = byId("problem").textContent ? "Try again" : "End speech";
  byId("submit").textContent = say(fields.task.value === "live" ? liveLabel : "Submit");
}

function answersTurns({ name }) {
  return name === (fields.punctuator.value || offered.punctuator);
}

/** The scores come from the bundles themselves, so they hold for whichever are in service. */
function describeAccuracy(models) {
  const ranges = models.flatMap(({ name, version, scores }) => {
    const tests = Object.keys(scores).filter((set) => !/validation|fluen/.test(set));
    const f1 = tests.map((set) => Math.round(scores[set].f1)).filter(Number.isFinite);
    const ends = new Set([Math.min(...f1), Math.max(...f1)]);
    return f1.length ? [say("{} for {}", [...ends].join(say(" to ")), `${name}@${version}`)] : [];
  });
  if (!ranges.length) return "";
  const warning = "The examples are easy ones, so expect mistakes in your own. On test sets, the F1 out of 100 is {}.";
  return say(warning, ranges.join(say(", and ")));
}

/** The chosen options, under the names that every route gives them. */
export function textOptions() {
  const restore = [...fields.restore].filter(isOn).map(({ value }) => value);
  const terms = fields.terms.value.split(/[,，、]/).map((term) => term.trim()).filter(Boolean);
  return {
    ...(restore.length && { restore }),
    ...(isOn(fields.fluent) && { fluent: true }),
    ...(fields.redo_marks.checked && { redo_marks: true }),
    ...(fields.script.value && { script: fields.script.value }),
    ...(terms.length && { terms }),
    ...(fields.punctuator.value && { punctuator: fields.punctuator.value }),
  };
}

/** Keep the form and `more` for a visitor who comes back. The key is never kept. */
export function save(more) {
  const values = Object.fromEntries(SAVED_FIELDS.map((name) => [name, fields[name].value]));
  const choices = { punctuator: fields.punctuator.value, domain: fields.domain.value };
  const checked = switches().map((box) => box.checked);
  // Storage may be forbidden, or too small for the file, and the page works without it.
  for (const kept of [{ ...more, bytes: undefined }, more]) {
    try {
      sessionStorage.setItem(SAVED, JSON.stringify({ values, choices, checked, more: kept }));
    } catch {
      return;
    }
  }
}

/** Fill the form as it was left, if this visit is a return. Gives what `save` was given. */
export function restoreSaved() {
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") return undefined;
  try {
    const { values, choices, checked, more } = JSON.parse(sessionStorage.getItem(SAVED));
    for (const name of SAVED_FIELDS) fields[name].value = values[name];
    switches().forEach((box, index) => (box.checked = checked[index]));
    savedChoices = choices;
    return more;
  } catch {
    return undefined; // Nothing was saved.
  }
}

// Draws the result card. Text only ever becomes text nodes and attribute values.

import { INTENTS, SLOTS, glossCanonical } from "./glosses.js";
import { say } from "./words.js";

const COLOURS = 4;
const LONGEST_PREVIEW = 50_000; // This counts characters.

const percent = (confidence) => `${Math.round(confidence * 100)}%`;
const note = (text) => (text ? element("div", { className: "note" }, text) : "");

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function showResult(text, result) {
  const { intent, semantics, edits, models } = result;
  const requests = result.intents?.length ? result.intents : [intent].filter(Boolean);
  const intents = requests.map((request) => intentLine(request, requests.length > 1 ? [...text] : []));
  const legend = `Red marks were added${edits?.length ? ", and shaded words rewritten" : ""}.`;
  const remark = semantics?.length === 0 ? "No triples in this text." : semantics ? "" : legend;
  draw({ speech: [markedSpeech(text, result)], intents, semantics, models, remark: say(remark) });
}

export function showCaptions({ committed, tentative, turnEnd }) {
  const speech = [
    element("span", { className: "committed" }, committed),
    element("span", { className: "tentative" }, tentative),
  ];
  draw({ speech, turnEnd, remark: say("Keep typing. The dotted part may still change, and the rest is final.") });
  byId("speech").scrollTop = byId("speech").scrollHeight;
}

export function showFile(content, name) {
  const isCut = content.length > LONGEST_PREVIEW;
  draw({ remark: isCut ? say("This is only the start. The download has all of it.") : "" });
  const [preview, link] = [byId("preview"), byId("download")];
  preview.textContent = content.slice(0, LONGEST_PREVIEW);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.textContent = say("Download {}", name);
  preview.hidden = link.hidden = false;
}

export const showPrompt = (remark) => draw({ remark });
export const showProblem = (problem) => draw({ problem });

/** Whatever is not given is cleared, so that nothing stays from an older result. */
function draw({ speech = [], turnEnd, intents = [], semantics = [], models = {}, remark = "", problem = "" }) {
  byId("problem").textContent = problem;
  byId("speech").replaceChildren(...speech);
  byId("preview").hidden = byId("download").hidden = true;
  byId("turn-end").textContent =
    turnEnd === undefined ? "" : say("Chance that the speaker has finished: {}", percent(turnEnd));
  byId("intent").replaceChildren(...intents);
  byId("triples").querySelector("tbody").replaceChildren(...semantics.map(tripleRow));
  byId("triples").hidden = !semantics.length;
  byId("models").textContent = Object.values(models).join(" · ");
  byId("remark").textContent = remark;
}

/** The submitted text with its marks and edits applied, and its slots highlighted. */
function markedSpeech(text, { marks, edits = [], semantics = [] }) {
  const characters = [...text]; // Offsets count code points, and JavaScript's indices do not.
  const slice = (start, end) => characters.slice(start, end).join("");
  const changes = [
    ...marks.map(({ offset, mark, confidence }) => {
      const node = element("ins", { title: say("{} sure", percent(confidence)) }, mark);
      return { start: offset, end: offset, node };
    }),
    ...edits.map(({ start, end, text }) => {
      const node = element("span", { className: "edit", title: slice(start, end) }, text);
      if (!text) node.dataset.dropped = slice(start, end); // It is drawn by CSS, so never copied.
      return { start, end, node };
    }),
  ].sort((a, b) => a.start - b.start || a.end - b.end);

  let [done, next] = [0, 0];
  const write = (parent, end, belongs) => {
    for (; next < changes.length && belongs(changes[next]); next++) {
      parent.append(slice(done, changes[next].start), changes[next].node);
      done = changes[next].end;
    }
    parent.append(slice(done, end));
    done = Math.max(done, end);
  };
  const speech = new DocumentFragment();
  for (const [index, triple] of semantics.entries()) {
    const words = element("span");
    write(speech, triple.start, ({ end }) => end <= triple.start);
    write(words, triple.end, ({ start }) => start < triple.end);
    const slot = element("mark", { className: slotClass(triple, index) }, words);
    const refusal = triple.action === "deny" ? `${say("refused")} ` : "";
    slot.dataset.note = refusal + (SLOTS.get(triple.slot) ?? triple.slot); // CSS draws it, so it is never copied.
    speech.append(slot);
  }
  write(speech, characters.length, () => true);
  return speech;
}

function slotClass({ action }, index) {
  return `slot colour-${index % COLOURS} ${action === "deny" ? "denied" : ""}`;
}

/** One request of a turn. Its words are quoted from `characters`, if any are given. */
function intentLine({ name, action, confidence, start, end }, characters) {
  const details = [
    characters.slice(start, end).join(""),
    action === "deny" && say("refused"),
    INTENTS.get(name),
    say("{} sure", percent(confidence)),
  ];
  const remark = element("span", { className: "note" }, details.filter(Boolean).join(" · "));
  return element("p", {}, say("Intent"), " ", element("code", {}, name), " ", remark);
}

function tripleRow(triple, index) {
  const { action, slot, value, raw, resolved_by, candidates, confidence } = triple;
  const others = candidates.map((each) => each.value).filter((other) => other !== value);
  const cells = [
    [action],
    [element("span", { className: slotClass(triple, index), lang: "zh" }, slot), note(SLOTS.get(slot))],
    [
      element("span", { lang: "zh" }, value),
      note(resolved_by && value !== raw && say("heard as {}", raw)),
      note(others.length && say("or {}", others.join(", "))),
    ],
    meaning(triple),
    [percent(confidence)],
  ];
  return element("tr", {}, ...cells.map((cell) => element("td", {}, ...cell)));
}

function meaning({ slot, canonical, typed }) {
  if (canonical !== null) {
    const gloss = SLOTS.has(slot) && glossCanonical(canonical);
    return [element("code", {}, canonical), note(gloss !== canonical && gloss)];
  }
  if (!typed) return ["–"];
  const unit = typed.currency ?? typed.grain ?? typed.type;
  return [element("code", {}, typed.value), note(typed.end && say("to {}", typed.end)), note(unit)];
}

// A result as DOM nodes. Text only ever becomes text nodes and attribute values.

const COLOURS = 4;

const percent = (confidence) => `${Math.round(confidence * 100)}%`;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function annotated(tag, className, text, note) {
  const node = element(tag, className, text);
  node.dataset.note = note; // the style sheet draws it, so it is not copied with the text
  return node;
}

function slotClass(triple, index) {
  return `slot colour-${index % COLOURS} ${triple.action === "deny" ? "denied" : ""}`;
}

/** The submitted text, with marks inserted, slots highlighted and the unsettled end set apart. */
export function markedSpeech(text, { marks, semantics = [], settled = Infinity }) {
  const characters = [...text]; // offsets count code points, and JavaScript's indices do not
  const slice = (start, end) => characters.slice(start, end).join("");
  const markPieces = marks.map(({ offset, mark, confidence }) => ({
    start: offset,
    end: offset,
    node: annotated("ins", "", mark, percent(confidence)),
  }));
  const slotPieces = semantics.map((triple, index) => {
    const note = `${triple.slot} ${percent(triple.confidence)}`;
    return { ...triple, node: annotated("mark", slotClass(triple, index), triple.raw, note) };
  });
  const pieces = [...markPieces, ...slotPieces].sort((a, b) => a.start - b.start || a.end - b.end);

  const [fixed, open] = [element("span", "settled"), element("span", "unsettled")];
  let done = 0;
  const writeUpTo = (end) => {
    fixed.append(slice(done, Math.min(end, settled)));
    open.append(slice(Math.max(done, settled), end));
  };
  for (const { start, end, node } of pieces) {
    writeUpTo(start);
    (start < settled ? fixed : open).append(node);
    done = end;
  }
  writeUpTo(characters.length);
  return [fixed, open];
}

export function tripleRow(triple, index) {
  const others = triple.candidates.map(({ value }) => value).filter((v) => v !== triple.value);
  const notes = [
    ...(triple.resolved_by && triple.value !== triple.raw ? [`heard as ${triple.raw}`] : []),
    ...(others.length ? [`or ${others.join(", ")}`] : []),
  ];
  const cells = [
    [triple.action],
    [element("span", slotClass(triple, index), triple.slot)],
    [triple.value, ...notes.map((note) => element("div", "note", note))],
    [element("code", "", String(triple.canonical ?? "–"))],
    [percent(triple.confidence)],
  ];
  return element("tr", "", ...cells.map((cell) => element("td", "", ...cell)));
}

// A visitor's file: its format, its bytes, and what to say when it cannot be used.

const FORMAT_OF_EXTENSION = new Map([
  ...["json", "jsonl", "srt", "vtt", "ass", "ctm", "kaldi"].map((name) => [name, name]),
  ...[["txt", "text"], ["text", "text"], ["lrc", "text"], ["ndjson", "jsonl"], ["ssa", "ass"]],
]);
const UNTIMED_FORMATS = ["text", "kaldi"];

/** Its message is for the visitor. */
export class FileError extends Error {}

export function formatOf({ name }) {
  return FORMAT_OF_EXTENSION.get(name.match(/\.([^.]+)$/)?.[1].toLowerCase() ?? "txt");
}

export const isTimed = (file) => !UNTIMED_FORMATS.includes(formatOf(file));

/** A browser refuses to read a folder, or a file that has changed since it was chosen. */
export async function readBytes(file) {
  if (!formatOf(file)) {
    throw new FileError(
      `${file.name} is not a transcript. judou does not listen to recordings: ` +
        "give it the JSON, subtitles or text that a recogniser wrote.",
    );
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new FileError(
      `${file.name} cannot be read. If it is a folder, choose a file in it. ` +
        "If you have changed or moved it, choose it again.",
    );
  });
  if (!bytes.byteLength) throw new FileError(`${file.name} is empty.`);
  return new Uint8Array(bytes);
}

/** The service's advice names options of the command, which the page does not have. */
export function explain(detail, file) {
  if (detail.includes("--encoding")) {
    return `${file.name} is in another encoding. Choose the right one under “Read as”.`;
  }
  const format = detail.match(/looks like (\w+)/)?.[1];
  if (format) return `${file.name} looks like ${format.toUpperCase()}. Rename it to end in .${format}.`;
  return `${file.name} cannot be used: ${detail.replace(/[.;] [^.;]*--.*/, "").replaceAll("`", "")}.`;
}

/** Storage holds only strings, so each byte becomes a character. */
export const pack = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
export const unpack = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

// A visitor's file: its format, its bytes, and what to say when it cannot be used.

import { say } from "./words.js";

const FORMAT_OF_EXTENSION = new Map([
  ...["json", "jsonl", "srt", "vtt", "ass", "ctm", "kaldi"].map((name) => [name, name]),
  ...[["txt", "text"], ["text", "text"], ["lrc", "text"], ["ndjson", "jsonl"], ["ssa", "ass"]],
]);
const UNTIMED_FORMATS = ["text", "kaldi"];

/** Its message is for the visitor. */
export class FileError extends Error {
  constructor(words, file) {
    super(say(words, file.name));
  }
}

export function formatOf({ name }) {
  return FORMAT_OF_EXTENSION.get(name.match(/\.([^.]+)$/)?.[1].toLowerCase() ?? "txt");
}

export const isTimed = (file) => !UNTIMED_FORMATS.includes(formatOf(file));

/** A browser refuses to read a folder, or a file that has changed since it was chosen. */
export async function readBytes(file) {
  if (!formatOf(file)) {
    throw new FileError(
      "{} is not a transcript. judou does not listen to recordings: " +
        "give it the JSON, subtitles or text that a recogniser wrote.",
      file,
    );
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new FileError(
      "{} cannot be read. If it is a folder, choose a file in it. " +
        "If you have changed or moved it, choose it again.",
      file,
    );
  });
  if (!bytes.byteLength) throw new FileError("{} is empty.", file);
  return new Uint8Array(bytes);
}

/** The service's advice names options of the command, which the page does not have. */
export function explain(detail, file) {
  if (detail.includes("--encoding")) {
    return say("{} is in another encoding. Choose the right one under “Read as”.", file.name);
  }
  const format = detail.match(/looks like (\w+)/)?.[1];
  if (format) return say("{} looks like {}. Rename it to end in .{}.", file.name, format.toUpperCase(), format);
  return say("{} cannot be used: {}.", file.name, detail.replace(/[.;] [^.;]*--.*/, "").replaceAll("`", ""));
}

/** Storage holds only strings, so each byte becomes a character. */
export const pack = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
export const unpack = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

// A request as a command for a POSIX shell.

const LONGEST_ARGUMENT = 2000; // So many characters are far below any system's limit on a command.

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function curlCommand(url, json, { needsKey }) {
  // A here-document has no limit, and JSON has no line break that could end one early.
  const body = json.length > LONGEST_ARGUMENT ? `@- <<'END'\n${json}\nEND\n` : quote(json);
  return command(url, needsKey, "-H 'Content-Type: application/json'", `-d ${body}`);
}

/** An example's `content` goes in the command itself, since the visitor has no such file. */
export function curlUpload(url, fileName, { needsKey, content }) {
  return command(url, needsKey, `--data-binary ${quote(content ?? `@./${fileName}`)}`);
}

function command(url, needsKey, ...options) {
  // The key stays in a variable, so that a copied command or a screenshot cannot give it away.
  const key = needsKey ? ['-H "Authorization: Bearer $API_KEY"'] : [];
  return [`curl ${quote(url)}`, ...key, ...options].join(" \\\n  ");
}

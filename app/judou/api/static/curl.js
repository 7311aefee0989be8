// A request as a command for a POSIX shell.

const LONGEST_ARGUMENT = 2000; // characters; far below any system's limit on a command line

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function curlCommand(url, json, { needsKey }) {
  // The key stays in a variable, so that a copied command or a screenshot cannot give it away.
  const key = needsKey ? ['-H "Authorization: Bearer $API_KEY"'] : [];
  // A here-document has no limit, and JSON has no line break that could end one early.
  const body = json.length > LONGEST_ARGUMENT ? `@- <<'END'\n${json}\nEND\n` : quote(json);
  const parts = [`curl ${quote(url)}`, "-H 'Content-Type: application/json'", ...key, `-d ${body}`];
  return parts.join(" \\\n  ");
}

// A request as a command for a POSIX shell.

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function curlCommand(url, body, { needsKey }) {
  // The key stays in a variable, so that a copied command or a screenshot cannot give it away.
  const key = needsKey ? ['-H "Authorization: Bearer $JUDOU_API_KEY"'] : [];
  const parts = [`curl ${quote(url)}`, "-H 'Content-Type: application/json'", ...key];
  return [...parts, `-d ${quote(body)}`].join(" \\\n  ");
}

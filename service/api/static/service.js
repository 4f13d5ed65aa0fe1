// The HTTP API, as fetch and as curl. URLs are relative, so that a path prefix does no harm.

const KEYPHRASES = new URL("keyphrases", document.baseURI);
KEYPHRASES.username = KEYPHRASES.password = "";

/** A failed request, with a message fit to be shown. */
export class Problem extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export function fetchInfo() {
  return fetchJson("info");
}

export async function fetchKeyphrases(request, key, signal) {
  if (/[^ -~]/.test(key)) throw new Problem("An API key holds only ASCII characters.", 401);
  const headers = { "Content-Type": "application/json" };
  if (key) headers.Authorization = `Bearer ${key}`;
  return fetchJson(KEYPHRASES, { method: "POST", headers, body: JSON.stringify(request), signal });
}

async function fetchJson(url, settings) {
  const response = await fetch(url, settings).catch(() => {
    throw new Problem("The service cannot be reached. Check that it is running, and try again.");
  });
  const body = await response.json().catch(() => null); // A proxy's error page is not JSON.
  if (response.ok && body) return body;
  const detail = body?.detail ?? `The server's answer (HTTP ${response.status}) cannot be read.`;
  throw new Problem(detail, response.status);
}

/** The command names the key's variable, so that copying it gives no secret away. */
export function curlCommand(request, needsKey) {
  return [
    `curl ${shellQuoted(KEYPHRASES.href)}`,
    ...(needsKey ? ['-H "Authorization: Bearer $HYANS_API_KEY"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${shellQuoted(JSON.stringify(request))}`,
  ].join(" \\\n  ");
}

function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

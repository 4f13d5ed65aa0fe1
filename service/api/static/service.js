// The HTTP API. URLs are relative to the page, so that a path prefix does no harm.

export const KEYPHRASES_URL = apiUrl("keyphrases");

const INFO_TIMEOUT_SECONDS = 10;

// A proxy's error page has no code, so its status stands in for one.
const CODES_BY_STATUS = {
  401: "unauthorized",
  404: "not_found",
  413: "body_too_large",
  429: "queue_full",
  502: "not_ready",
  503: "not_ready",
  504: "deadline_exceeded",
};

/** A failed request. `code` is one of the API's or the page's own; messages.js words both. */
export class Problem extends Error {
  constructor(code, { detail, status, requestId } = {}) {
    super(code);
    Object.assign(this, { code, detail, status, requestId });
  }
}

export function fetchInfo() {
  return fetchJson(apiUrl("info"), {}, INFO_TIMEOUT_SECONDS);
}

export async function fetchKeyphrases(request, { key, signal, timeoutSeconds }) {
  if (/[^ -~]/.test(key)) throw new Problem("unauthorized"); // No header can carry such a key.
  const headers = { "Content-Type": "application/json" };
  if (key) headers.Authorization = `Bearer ${key}`;
  const settings = { method: "POST", headers, body: JSON.stringify(request), signal };
  return fetchJson(KEYPHRASES_URL, settings, timeoutSeconds);
}

/** The body of a successful answer. The time limit covers the body as well as the headers. */
async function fetchJson(url, settings, timeoutSeconds) {
  const connection = new AbortController();
  settings.signal?.addEventListener("abort", () => connection.abort());
  const timer = setTimeout(() => connection.abort(), 1000 * timeoutSeconds);
  let response, text;
  try {
    response = await fetch(url, { ...settings, signal: connection.signal });
    text = await response.text();
  } catch {
    throw new Problem(connection.signal.aborted ? "timed_out" : "unreachable");
  } finally {
    clearTimeout(timer);
  }

  const body = parseJson(text);
  if (response.ok && body) return body;
  throw new Problem(body?.code ?? CODES_BY_STATUS[response.status] ?? "unreadable_answer", {
    detail: body?.detail,
    status: response.status,
    requestId: response.headers.get("X-Request-ID"),
  });
}

function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function apiUrl(path) {
  const url = new URL(path, document.baseURI);
  url.username = url.password = ""; // `fetch` refuses them, and no command should show them.
  return url;
}

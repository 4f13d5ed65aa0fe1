// Joins the form, the service, the result card and the curl command.

import { showFirstPlace } from "./answer.js";
import { copyCommand, showCommand } from "./command.js";
import { byId } from "./dom.js";
import { currentRequest, isBlank, offerExamples, offerThesauri, setReadAnyway } from "./form.js";
import { problemMessage } from "./messages.js";
import { revealResult, showProblem, showProgress, showResult } from "./result.js";
import { Problem, fetchInfo, fetchKeyphrases } from "./service.js";

const DEFAULT_DEADLINE_SECONDS = 30;
const GRACE_SECONDS = 5; // A server that is only slow says so itself, at its deadline.

const form = byId("record");
let limits; // The server's, once /info has answered.
let inFlight = null; // The AbortController of the request that the page waits for.
let hasAsked = false;

async function findKeyphrases({ reveal = true } = {}) {
  inFlight?.abort(); // A slow answer must not overwrite a newer one.
  const { signal } = (inFlight = new AbortController());
  const request = currentRequest();
  const key = byId("key").value.trim();
  const deadlineSeconds = limits?.request_timeout_seconds ?? DEFAULT_DEADLINE_SECONDS;
  const timeoutSeconds = deadlineSeconds + GRACE_SECONDS;
  hasAsked = true;
  refresh();
  if (reveal) revealResult("nearest"); // So that the wait is seen too.
  try {
    if (isBlank(request)) throw new Problem("empty");
    const result = await fetchKeyphrases(request, { key, signal, timeoutSeconds });
    if (signal.aborted) return;
    showResult(request, result, readAnyway);
    if (reveal) revealResult();
    if (!limits) loadInfo();
  } catch (problem) {
    if (problem.code === "invalid_request") await loadInfo(); // The thesauri may have changed.
    if (signal.aborted) return;
    reportProblem(problem, key);
  }
  inFlight = null;
  refresh();
}

function reportProblem(problem, key) {
  showProblem(currentRequest(), problemMessage(problem, limits, Boolean(key)));
  if (problem.code === "empty") byId("title").focus();
  if (problem.code === "unauthorized") {
    byId("key-field").hidden = false;
    byId("key").focus();
  }
  revealResult("nearest");
}

function readAnyway(wanted) {
  setReadAnyway(wanted);
  findKeyphrases();
}

/** Brings the result card and the command into line with the form. */
function refresh() {
  showProgress(currentRequest(), inFlight !== null);
  showCommand(currentRequest(), !byId("key-field").hidden);
}

async function loadInfo() {
  try {
    const info = await fetchInfo();
    limits = info.limits;
    byId("about").textContent = `hyans ${info.version} · ${info.model} · ${info.device}`;
    byId("key-field").hidden = !info.auth_required;
    offerThesauri(info.thesauri ?? []);
  } catch (problem) {
    if (!hasAsked) showProblem(currentRequest(), problemMessage(problem));
  }
  refresh();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  findKeyphrases();
});
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit();
});
form.addEventListener("input", refresh);
for (const option of [byId("more"), byId("thesaurus")]) {
  option.addEventListener("change", () => {
    if (hasAsked && !isBlank(currentRequest())) findKeyphrases({ reveal: false });
  });
}
byId("update").addEventListener("click", () => {
  byId("result-heading").focus(); // The button is about to go.
  findKeyphrases();
});
byId("show-place").addEventListener("click", showFirstPlace);
byId("copy").addEventListener("click", copyCommand);
window.addEventListener("pageshow", refresh); // Going back restores the form without an event.
offerExamples({ onExample: findKeyphrases, onUndo: refresh });
refresh();
loadInfo();

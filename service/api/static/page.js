// Joins the form, the service and the result.

import { EXAMPLES } from "./examples.js";
import { byId, element, showPhrases } from "./result.js";
import { Problem, curlCommand, fetchInfo, fetchKeyphrases } from "./service.js";

const form = byId("record");
let checkLanguage = true;
let inFlight = new AbortController();

function currentRequest() {
  const options = { explain: true };
  if (byId("more").checked) options.min_score = 0;
  if (!checkLanguage) options.check_language = false;
  return { title: byId("title").value, abstract: byId("abstract").value, options };
}

async function findKeyphrases() {
  inFlight.abort(); // A slow answer must not overwrite a newer one.
  const { signal } = (inFlight = new AbortController());
  const request = currentRequest();
  showCommand();
  setBusy(true);
  try {
    if (!request.title.trim() && !request.abstract.trim()) {
      byId("title").focus();
      throw new Problem("Enter a title or an abstract, or pick an example.");
    }
    const result = await fetchKeyphrases(request, byId("key").value.trim(), signal);
    if (!signal.aborted) showResult(request, result);
  } catch (problem) {
    if (!signal.aborted) showProblem(problem);
  }
}

function setBusy(busy) {
  byId("result").classList.toggle("busy", busy);
  byId("status").textContent = busy ? "Reading…" : "";
}

function clearResult() {
  setBusy(false);
  for (const id of ["welcome", "answer", "anyway"]) byId(id).hidden = true;
  for (const id of ["problem", "warnings"]) byId(id).replaceChildren();
}

function showResult(request, { status, keyphrases, warnings, error }) {
  if (error) throw new Problem(error.message);
  const focusWasInResult = byId("result").contains(document.activeElement);
  clearResult();
  byId("warnings").append(...warnings.map(({ message }) => element("p", "notice", message)));
  byId("anyway").hidden = !warnings.some(({ code }) => code === "unsupported_language");
  byId("answer").hidden = status !== "ok";
  byId("status").textContent = status === "ok" ? `${keyphrases.length} found` : "Skipped";
  showPhrases(request, keyphrases);
  if (focusWasInResult) byId("result-heading").focus();
  revealResult();
}

function showProblem({ message, status }) {
  clearResult();
  if (status === 401) {
    askForKey();
    byId("key").focus();
    message = byId("key").value ? "That API key was not accepted." : "Enter the API key first.";
  }
  byId("problem").append(element("p", "notice", message));
  revealResult(status === 401 ? "nearest" : "start");
}

/** On a narrow screen the result lies below the form, perhaps out of sight. */
function revealResult(block = "start") {
  const stacked = byId("result").offsetTop > form.offsetTop;
  if (stacked) byId("result").scrollIntoView({ block });
}

function askForKey() {
  byId("key-field").hidden = false;
  showCommand();
}

function showCommand() {
  byId("curl").textContent = curlCommand(currentRequest(), !byId("key-field").hidden);
  byId("copied").textContent = "";
}

async function copyCommand() {
  let copied = true;
  try {
    await navigator.clipboard.writeText(byId("curl").textContent);
  } catch {
    // Browsers offer no clipboard API to a page that came over plain HTTP from another machine.
    getSelection().selectAllChildren(byId("curl"));
    copied = document.execCommand("copy");
  }
  byId("copied").textContent = copied ? "Copied" : "Selected: copy it now";
}

function exampleButton({ name, title, abstract }) {
  const button = element("button", "example", name);
  button.type = "button";
  button.addEventListener("click", () => {
    byId("title").value = title;
    byId("abstract").value = abstract;
    checkLanguage = true;
    findKeyphrases();
  });
  return button;
}

function showInfo({ version, model, device, auth_required }) {
  byId("about").textContent = `hyans ${version} · ${model} · ${device}`;
  if (auth_required) askForKey();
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
form.addEventListener("input", ({ target }) => {
  if (target.id === "title" || target.id === "abstract") checkLanguage = true;
  showCommand();
});
byId("more").addEventListener("change", () => {
  if (!byId("answer").hidden) findKeyphrases();
});
byId("anyway").addEventListener("click", () => {
  checkLanguage = false;
  findKeyphrases();
});
byId("copy").addEventListener("click", copyCommand);
byId("examples").append(...EXAMPLES.map(exampleButton));
showCommand();
fetchInfo().then(showInfo, showProblem);

// The result card: a result with its warnings, or a problem, and whether either is still current.

import { showAnswer, showWhereReadingStopped } from "./answer.js";
import { button, byId, element } from "./dom.js";
import { READ_ANYWAY, warningMessage } from "./messages.js";

let shownRequest = null; // As JSON: the request whose result or problem is on the card.
let summary = ""; // What the status line says of that result.

/** `onReadAnyway` is called with whether the user wants foreign text read as English. */
export function showResult(request, result, onReadAnyway) {
  const hadFocus = byId("result").contains(document.activeElement);
  clear();
  shownRequest = JSON.stringify(request);
  summary = summarise(result);
  byId("warnings").append(...warningNotices(request, result, onReadAnyway));
  byId("answer").hidden = result.status !== "ok";
  showAnswer(request, result);
  if (hadFocus) byId("result-heading").focus(); // What had it is gone.
}

/** The message stays until the form no longer stands for `request`. */
export function showProblem(request, message) {
  const hadFocus = byId("result").contains(document.activeElement);
  clear();
  shownRequest = JSON.stringify(request);
  byId("problem").append(notice(message));
  if (hadFocus) byId("result-heading").focus();
}

/**
 * Sets the card against the request that the form now stands for. A result for another request
 * is greyed and called out of date, and a problem with another request is taken away.
 */
export function showProgress(request, busy) {
  const changed = shownRequest !== null && shownRequest !== JSON.stringify(request);
  if (byId("problem").hasChildNodes() && (changed || busy)) {
    clear();
    byId("welcome").hidden = false;
  }
  const stale = changed && shownRequest !== null;
  byId("result").classList.toggle("busy", busy);
  byId("result").classList.toggle("stale", stale);
  byId("stale").hidden = !stale || busy;

  let status = summary;
  if (stale) status = "Out of date";
  if (busy) status = "Reading…";
  // Writing the same words again would have a screen reader repeat them at each keystroke.
  if (byId("status").textContent !== status) byId("status").textContent = status;
}

/** On a narrow screen the result lies below the form, perhaps out of sight. */
export function revealResult(block = "start") {
  const stacked = byId("result").offsetTop > byId("record").offsetTop;
  if (stacked) byId("result").scrollIntoView({ block });
}

function clear() {
  shownRequest = null;
  summary = "";
  for (const id of ["welcome", "answer"]) byId(id).hidden = true;
  for (const id of ["problem", "warnings"]) byId(id).replaceChildren();
}

function summarise({ status, keyphrases, subjects }) {
  if (status !== "ok") return "Not read";
  const count = ({ length }, noun) => `${length} ${noun}${length === 1 ? "" : "s"}`;
  const phrases = count(keyphrases, "phrase");
  return subjects ? `${count(subjects, "subject")}, ${phrases}` : phrases;
}

function warningNotices(request, { warnings, status }, onReadAnyway) {
  const notices = warnings.map((warning) => {
    const made = notice(warningMessage(warning, request, status));
    if (warning.code === "unsupported_language") {
      made.append(button("", () => onReadAnyway(true), "Read it as English anyway"));
    }
    if (warning.stopped_at) {
      made.append(button("", showWhereReadingStopped, "Show where reading stopped"));
    }
    return made;
  });
  // With its check turned off the server gives no warning, so the page keeps one of its own.
  if (request.options.check_language === false) {
    const undo = button("", () => onReadAnyway(false), "Read only the English");
    notices.unshift(notice(READ_ANYWAY, undo));
  }
  return notices;
}

function notice(message, ...actions) {
  return element("div", "notice", element("p", "", message), ...actions);
}

// Lists a result's subjects and phrases, and explains the one that the user chooses.

import { button, byId, element } from "./dom.js";
import { MarkedRecord, evidenceOf, shaded } from "./marking.js";

// A thesaurus is someone else's file, and a `javascript:` URI in it would run when followed.
const WEB_ADDRESS = /^https?:\/\//i;

export function showAnswer(request, result) {
  const { keyphrases, subjects = [] } = result;
  const record = new MarkedRecord(request, result);
  const buttons = new Map();
  let chosen;

  function choose(item) {
    chosen = item;
    buttons.forEach((itemButton, own) => itemButton.setAttribute("aria-pressed", own === chosen));
    record.draw(chosen);
    explain(record, chosen);
    buttons.get(chosen)?.scrollIntoView({ block: "nearest" }); // From under the explanation.
  }

  function listItem(item, className, ...name) {
    const toggle = () => choose(item === chosen ? undefined : item);
    const score = element("span", "score", item.score.toFixed(2));
    const itemButton = button(className, toggle, element("span", "text", ...name), " ", score);
    itemButton.style.setProperty("--score", item.score);
    buttons.set(item, itemButton);
    return element("li", "", itemButton);
  }

  function subjectItem(subject) {
    const notation = subject.notation ? [" ", element("span", "hint", subject.notation)] : [];
    const item = listItem(subject, "subject", subject.label, ...notation);
    if (WEB_ADDRESS.test(subject.uri)) item.append(subjectLink(subject));
    return item;
  }

  for (const kind of ["present", "absent"]) {
    const phrases = keyphrases.filter((phrase) => phrase.kind === kind);
    byId(kind).replaceChildren(...phrases.map((phrase) => listItem(phrase, "phrase", phrase.text)));
  }
  byId("subjects").replaceChildren(...subjects.map(subjectItem));
  for (const id of ["subjects-part", "subject-score"]) byId(id).hidden = !result.subjects;
  byId("thesaurus-name").textContent = request.options.thesaurus ?? "";
  choose(undefined);
}

/** Opens in a tab of its own, so that the record and its result stay. */
function subjectLink({ uri, label }) {
  const link = element("a", "subject-link", "↗\uFE0E"); // U+FE0E: as text, not as an emoji.
  Object.assign(link, { href: uri, title: uri, target: "_blank", rel: "noopener noreferrer" });
  link.setAttribute("aria-label", `Look up ${label} in the thesaurus (new tab)`);
  return link;
}

function explain(record, chosen) {
  const choices = byId("subjects").hasChildNodes() ? "a subject or a phrase" : "a phrase";
  let parts = [`Choose ${choices} to see which words of the record speak for it.`];
  if (chosen && "label" in chosen) parts = aboutSubject(record, chosen);
  else if (chosen) parts = aboutPhrase(record, chosen);
  byId("reason").replaceChildren(...parts);
  byId("explanation").classList.toggle("open", Boolean(chosen));
  byId("show-place").hidden = !firstPlace();
}

function aboutPhrase(record, phrase) {
  const name = element("strong", "", phrase.text);
  const words = distinctWords(record, evidenceOf(phrase));
  if (words.length === 0) return ["No single word speaks for ", name, "."];
  const listed = words.flatMap(({ text, span }) => [", ", shaded(text, span, phrase)]).slice(1);
  return ["The words that speak most for ", name, ", strongest first: ", ...listed, "."];
}

function aboutSubject(record, subject) {
  const wordings = distinctWords(record, subject.spans).map(({ text }) => `“${text}”`);
  const reason = wordings.length
    ? ` is named in the text as ${wordings.join(", ")}.`
    : " is not named in the text. It is suggested by the record as a whole.";
  const uri = element("span", "uri", subject.uri ?? "");
  return [element("strong", "", subject.label), reason, " ", uri];
}

/** The text of each span, with the span, leaving out those that repeat an earlier one's text. */
function distinctWords(record, spans) {
  const byLowerCase = new Map();
  for (const span of spans) {
    const text = record.textAt(span);
    if (!byLowerCase.has(text.toLowerCase())) byLowerCase.set(text.toLowerCase(), { text, span });
  }
  return [...byLowerCase.values()];
}

/** Where the chosen phrase or subject first stands, or else the first word that speaks for it. */
function firstPlace() {
  return byId("marked").querySelector(".chosen") ?? byId("marked").querySelector(".weighed");
}

export function showFirstPlace() {
  firstPlace().scrollIntoView({ block: "center" });
}

export function showWhereReadingStopped() {
  byId("stop").focus({ preventScroll: true });
  byId("stop").scrollIntoView({ block: "center" });
}

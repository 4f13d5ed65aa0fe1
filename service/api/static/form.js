// The form: the record, the options, and the examples with their undo.

import { button, byId } from "./dom.js";
import { EXAMPLES } from "./examples.js";

const replacedRecords = []; // The user's own texts that examples have replaced, the latest last.
let recordToReadAnyway = null; // The language check is off for this text alone.

/** The request that the form stands for just now. */
export function currentRequest() {
  const record = currentRecord();
  const options = { explain: true };
  if (byId("more").checked) options.min_score = 0;
  if (byId("thesaurus").value) options.thesaurus = byId("thesaurus").value;
  if (recordToReadAnyway && isSame(record, recordToReadAnyway)) options.check_language = false;
  return { ...record, options };
}

export function isBlank({ title, abstract }) {
  return !title.trim() && !abstract.trim();
}

export function setReadAnyway(readAnyway) {
  recordToReadAnyway = readAnyway ? currentRecord() : null;
}

/** Lists the server's thesauri. The first is chosen, unless a choice was made that still holds. */
export function offerThesauri(thesauri) {
  const select = byId("thesaurus");
  const earlierChoice = byId("thesaurus-field").hidden ? undefined : select.value;
  const options = thesauri.map(({ name, size }) => {
    const subjects = size === 1 ? "subject" : "subjects";
    return new Option(`${name} (${size.toLocaleString("en")} ${subjects})`, name);
  });
  options.push(new Option("None: keyphrases only", ""));
  select.replaceChildren(...options);
  select.value = (options.find(({ value }) => value === earlierChoice) ?? options[0]).value;
  byId("thesaurus-field").hidden = thesauri.length === 0;
}

/** Adds a button for each example, and calls back once an example or an undo has set the text. */
export function offerExamples({ onExample, onUndo }) {
  for (const example of EXAMPLES) {
    const pick = () => {
      if (isUsersOwn(currentRecord())) replacedRecords.push(currentRecord());
      fill(example);
      onExample();
    };
    byId("examples").append(button("example", pick, example.name));
  }
  byId("undo").addEventListener("click", () => {
    // An example that the user has edited is their text too, and one more undo brings it back.
    if (isUsersOwn(currentRecord())) replacedRecords.unshift(currentRecord());
    fill(replacedRecords.pop());
    byId("title").focus(); // The button may be gone now.
    onUndo();
  });
}

function fill({ title, abstract }) {
  byId("title").value = title;
  byId("abstract").value = abstract;
  byId("undo").hidden = replacedRecords.length === 0;
}

function currentRecord() {
  return { title: byId("title").value, abstract: byId("abstract").value };
}

function isUsersOwn(record) {
  return !isBlank(record) && !EXAMPLES.some((example) => isSame(example, record));
}

function isSame(record, other) {
  return record.title === other.title && record.abstract === other.abstract;
}

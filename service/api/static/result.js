// Draws a result. Text from the record or the server only ever becomes text nodes.

const FIELDS = ["title", "abstract"];
const FAINTEST_SHADE = 0.2;

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Lists the phrases and highlights them in `record`; choosing one shades its evidence. */
export function showPhrases(record, phrases) {
  const buttons = new Map(phrases.map((phrase) => [phrase, phraseButton(phrase)]));
  let chosen;

  function choose(phrase) {
    chosen = phrase;
    buttons.forEach((button, own) => button.setAttribute("aria-pressed", own === chosen));
    for (const field of FIELDS) {
      byId(`marked-${field}`).replaceChildren(marked(record, field, phrases, chosen));
    }
    byId("attention").textContent = describeAttention(record, chosen);
    document.querySelector(".weighed")?.scrollIntoView({ block: "nearest" });
  }

  buttons.forEach((button, phrase) => {
    button.addEventListener("click", () => choose(phrase === chosen ? undefined : phrase));
  });
  for (const kind of ["present", "absent"]) {
    const ofKind = phrases.filter((phrase) => phrase.kind === kind);
    byId(kind).replaceChildren(...ofKind.map((phrase) => element("li", "", buttons.get(phrase))));
  }
  choose(undefined);
}

function phraseButton({ text, score }) {
  const figure = element("span", "score", score.toFixed(2));
  const button = element("button", "phrase", element("span", "text", text), " ", figure);
  button.type = "button";
  button.style.setProperty("--score", score);
  return button;
}

/** Spans overlap, so the field is cut at every edge and each piece is styled by what covers it. */
function marked(record, field, phrases, chosen) {
  const characters = codePoints(record, field);
  const inField = (spans = []) => spans.filter((span) => span.field === field);
  const present = inField(phrases.flatMap((phrase) => phrase.spans));
  const [own, evidence] = [inField(chosen?.spans), inField(chosen?.evidence)];
  const heaviest = Math.max(Number.MIN_VALUE, ...(chosen?.evidence ?? []).map((e) => e.weight));
  const edges = [...present, ...evidence].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([0, ...edges, characters.length])].sort((a, b) => a - b);

  const pieces = document.createDocumentFragment();
  cuts.slice(1).forEach((end, index) => {
    const covers = (span) => span.start < end && end <= span.end;
    let piece = characters.slice(cuts[index], end).join("");
    const weighed = evidence.find(covers);
    if (weighed) piece = shaded(piece, weighed.weight, heaviest);
    if (present.some(covers)) piece = element("mark", markClass(chosen, own.some(covers)), piece);
    pieces.append(piece);
  });
  return pieces;
}

function markClass(chosen, isOwn) {
  if (!chosen) return "";
  return isOwn ? "chosen" : "aside";
}

function shaded(text, weight, heaviest) {
  const span = element("span", "weighed", text);
  span.style.setProperty("--shade", Math.max(FAINTEST_SHADE, weight / heaviest));
  span.title = `${percent(weight)} of the attention`;
  return span;
}

/** The shading in words, for those who cannot see it or hover over it. */
function describeAttention(record, phrase) {
  if (!phrase) return "Choose a phrase to shade the words that attention weighed.";
  const words = (phrase.evidence ?? []).map(({ field, start, end, weight }) => {
    return `${codePoints(record, field).slice(start, end).join("")} ${percent(weight)}`;
  });
  return `Attention for “${phrase.text}”: ${words.join(", ") || "none recorded"}.`;
}

/** Spans count code points, where JavaScript strings count UTF-16 units. */
function codePoints(record, field) {
  return Array.from(record[field] ?? "");
}

function percent(share) {
  return share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

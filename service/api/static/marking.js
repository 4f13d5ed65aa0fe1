// Draws the record with its phrases and subjects marked, and the place where reading stopped.

import { byId, element } from "./dom.js";

const FIELDS = ["title", "abstract"]; // In the order in which the model reads them.
const FAINTEST_SHADE = 0.25;
const LONG_RECORD_CHARACTERS = 4000; // A longer record scrolls in a box of its own.

export class MarkedRecord {
  constructor(record, { keyphrases, subjects = [], warnings }) {
    // Spans count code points, where JavaScript strings count UTF-16 units.
    this.characters = Object.fromEntries(FIELDS.map((field) => [field, [...record[field]]]));
    this.phraseSpans = keyphrases.flatMap((phrase) => phrase.spans);
    this.subjectSpans = subjects.flatMap((subject) => subject.spans);
    this.stoppedAt = warnings.find((warning) => warning.stopped_at)?.stopped_at;
    const length = record.title.length + record.abstract.length;
    byId("marked").classList.toggle("long", length > LONG_RECORD_CHARACTERS);
  }

  textAt({ field, start, end }) {
    return this.characters[field].slice(start, end).join("");
  }

  /** Redraws both fields. `chosen` is the phrase or subject to bring out, if there is one. */
  draw(chosen) {
    for (const field of FIELDS) {
      const length = this.characters[field].length;
      const readUpTo = this.#readUpTo(field);
      const parts = this.#pieces(field, 0, readUpTo, chosen);
      if (field === this.stoppedAt?.field) parts.push(stopSign());
      if (readUpTo < length) {
        parts.push(element("span", "unread", ...this.#pieces(field, readUpTo, length, chosen)));
      }
      byId(`marked-${field}`).replaceChildren(...parts);
    }
  }

  #readUpTo(field) {
    const stop = this.stoppedAt;
    if (field === stop?.field) return stop.offset;
    const comesLater = stop && FIELDS.indexOf(field) > FIELDS.indexOf(stop.field);
    return comesLater ? 0 : this.characters[field].length;
  }

  /** Spans overlap, so the range is cut at every edge, and each piece styled by what covers it. */
  #pieces(field, from, to, chosen) {
    const inField = (spans = []) => spans.filter((span) => span.field === field);
    const phrases = inField(this.phraseSpans);
    const subjects = inField(this.subjectSpans);
    const own = inField(chosen?.spans);
    const evidence = inField(evidenceOf(chosen));
    const edges = [...phrases, ...subjects, ...evidence].flatMap(({ start, end }) => [start, end]);
    const inside = edges.filter((edge) => from < edge && edge < to);
    const cuts = [...new Set([from, ...inside, to])].sort((a, b) => a - b);

    return cuts.slice(1).map((end, index) => {
      const start = cuts[index];
      const covers = (span) => span.start <= start && end <= span.end;
      let piece = this.textAt({ field, start, end });
      const weighed = evidence.find(covers);
      if (weighed) piece = shaded(piece, weighed, chosen);
      if (!phrases.some(covers) && !subjects.some(covers)) return piece;
      const mark = element("mark", "", piece);
      mark.classList.toggle("of-phrase", phrases.some(covers));
      mark.classList.toggle("of-subject", subjects.some(covers));
      if (chosen) mark.classList.add(own.some(covers) ? "chosen" : "aside");
      return mark;
    });
  }
}

/** The spans that speak for a phrase, the strongest first. A subject has none. */
export function evidenceOf(phrase) {
  const evidence = (phrase?.evidence ?? []).filter(({ weight }) => weight > 0);
  return evidence.sort((a, b) => b.weight - a.weight);
}

/** Text on a background that is the darker, the more its span speaks for the phrase. */
export function shaded(text, { weight }, phrase) {
  const strongest = evidenceOf(phrase)[0].weight;
  const span = element("span", "weighed", text);
  span.style.setProperty("--shade", Math.max(FAINTEST_SHADE, weight / strongest));
  return span;
}

function stopSign() {
  const sign = element("span", "", "Reading stopped here");
  sign.id = "stop";
  sign.tabIndex = -1;
  return sign;
}

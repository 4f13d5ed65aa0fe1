// What the page says for each code of a warning or a problem: what happened, and what to do next.
// The API's own messages are written for programmers, and are shown only for an unknown code.

const TELL_OPERATOR = "tell whoever runs this service";
const TRY_LATER = `Try again in a minute; if that fails too, ${TELL_OPERATOR}.`;
const MISROUTED = `The request did not reach hyans as it was sent. Please ${TELL_OPERATOR}.`;
const TOO_LONG = "This text is too long for the server. Shorten it, or send it in parts.";

export const READ_ANYWAY =
  "This text was read as English at your request, though it does not all look like English. " +
  "The model knows no other language, so check each phrase before you use it.";

/** The wording of each warning, given the `request` and the `status` of its result. */
export const WARNINGS = {
  title_only: ({ request }) =>
    request.abstract.trim()
      ? "Only the title could be read. An abstract in English gives better phrases."
      : "Only the title was read. Add an abstract for better phrases.",
  truncated: () =>
    "This text is too long to be read to its end. " +
    "For phrases from the rest, paste that part on its own.",
  unsupported_language: ({ status }) =>
    status === "skipped"
      ? "This text does not look like English, the only language that the model knows, so it " +
        "was not read. If the record has an English title or abstract, paste that."
      : "Part of this text does not look like English and was left out. " +
        "The phrases come from the rest.",
  deleted: () => "Its repository has deleted this record. Try another.",
  already_indexed: () => "This record already has keywords. Remove them to get new ones.",
};

/** The wording of each `problem`, given the server's `limits`, if known, and `hadKey`. */
export const PROBLEMS = {
  // The page's own codes.
  empty: () => "Enter a title or an abstract, or pick an example.",
  unreachable: () =>
    "The service cannot be reached. Check your connection and that it is running, and try again.",
  timed_out: () => `The server is not answering. ${TRY_LATER}`,
  unreadable_answer: ({ problem }) =>
    `The answer (HTTP ${problem.status}) did not come from hyans. If your library's network ` +
    `asks you to sign in, do so and try again; otherwise ${TELL_OPERATOR}.`,

  // The API's codes.
  no_text: () => "There are no words here, only markup or signs. Enter a title or an abstract.",
  unauthorized: ({ hadKey }) =>
    hadKey
      ? "That API key was not accepted. Check it with whoever runs this service, and try again."
      : "Enter the API key first. Whoever runs this service can give you one.",
  record_too_long: ({ limits }) =>
    limits
      ? "This text is too long for the server. " +
        `Shorten it to ${limits.max_record_chars.toLocaleString("en")} characters or fewer.`
      : TOO_LONG,
  body_too_large: () => TOO_LONG,
  too_much_work: () => TOO_LONG,
  too_many_records: () => "The server cannot take so many records at once. Send fewer.",
  invalid_request: () =>
    "The server did not accept these options, perhaps because it no longer has that thesaurus. " +
    "Check them, and try again.",
  queue_full: () => "The server is busy with other records. Try again in a few seconds.",
  not_ready: () => `The server cannot take work just now. ${TRY_LATER}`,
  deadline_exceeded: () =>
    "The server ran out of time. Try again in a minute, or with a shorter text.",
  internal_error: ({ problem }) =>
    `The server failed on this record. Try again; if that fails too, ${TELL_OPERATOR}` +
    (problem.requestId ? `, and quote the reference ${problem.requestId}.` : "."),
  forbidden: () => `The server does not allow this. If you need it, ${TELL_OPERATOR}.`,
  bad_request: () => MISROUTED,
  invalid_json: () => MISROUTED,
  unsupported_media_type: () => MISROUTED,
  method_not_allowed: () => MISROUTED,
  not_found: () => MISROUTED,
};

export function warningMessage(warning, request, status) {
  return WARNINGS[warning.code]?.({ request, status }) ?? warning.message;
}

export function problemMessage(problem, limits, hadKey) {
  const worded = PROBLEMS[problem.code]?.({ problem, limits, hadKey });
  return worded ?? problem.detail ?? `Something went wrong. Try again, or ${TELL_OPERATOR}.`;
}

// The card that gives the form's request as a curl command.

import { byId } from "./dom.js";
import { KEYPHRASES_URL } from "./service.js";

// The command names the key's variable, so that copying it gives no secret away.
// With `:?` the shell stops and prints the rest if the variable is not set.
const KEY_HEADER = '-H "Authorization: Bearer ${HYANS_API_KEY:?set it to the API key}"';

export function showCommand(request, needsKey) {
  byId("curl").textContent = curlCommand(request, needsKey);
  byId("curl-key").hidden = !needsKey;
  byId("copied").textContent = "";
}

export async function copyCommand() {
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

/** The body goes through standard input, because Linux allows an argument only 128 KiB. */
function curlCommand(request, needsKey) {
  const command = [
    `curl ${shellQuoted(KEYPHRASES_URL.href)}`,
    ...(needsKey ? [KEY_HEADER] : []),
    "-H 'Content-Type: application/json' -d @- <<'END'",
  ].join(" \\\n  ");
  // The JSON is one line, so nothing in the record can pass for the closing word.
  return `${command}\n${JSON.stringify(request)}\nEND`;
}

function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

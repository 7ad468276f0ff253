// Calls to the server. Every failure becomes an Error whose message a writer can read.

export async function post(path, body, signal) {
  const isFile = body instanceof Blob;
  let response;
  try {
    response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
      body: isFile ? body : JSON.stringify(body, wellFormed),
      signal,
    });
  } catch {
    throw new Error(
      isFile
        ? "It could not be sent. Check that it is a file, and that seamline serve is running."
        : "The server does not answer. Check that seamline serve is still running.",
    );
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Error(answer?.detail ?? `The server answered with status ${response.status}.`);
}

// Half an emoji is not valid Unicode. Its stand-in has the same length, so marks stay in place.
function wellFormed(key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}

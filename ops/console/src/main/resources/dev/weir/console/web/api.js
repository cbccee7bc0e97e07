// The JSON API. Its paths are relative, so the console also works behind a proxy, under a prefix.

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const given = (parameters) => Object.entries(parameters).filter(([, value]) => value !== undefined && value !== null);

export const get = (path, parameters = {}, signal) => send(`api/${path}?${new URLSearchParams(given(parameters))}`, { signal });

export const post = (path, body) =>
  send(`api/${path}`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });

/** Reads from the schema registry on the same port. */
export const registry = (segments, signal, parameters = {}) =>
  send(`registry/${segments.map(encodeURIComponent).join('/')}?${new URLSearchParams(parameters)}`, { signal });

async function send(path, options) {
  let response, text;
  try {
    response = await fetch(new URL(path, location.origin + location.pathname), options);
    text = await response.text();
  } catch {
    const outcome = options.method ? ', so it is not known whether this was done' : '';
    throw new ApiError(0, `No answer from ${location.host}${outcome}. Is Weir still running?`);
  }
  if (response.status === 413) throw new ApiError(413, 'The console sends at most 64 KiB at once. Use "weir topic produce" for more.');
  const isJson = /^application\/(.*\+)?json/.test(response.headers.get('Content-Type'));
  if (!response.ok || !isJson) throw new ApiError(response.status, isJson ? JSON.parse(text).error ?? JSON.parse(text).message : whyNotJson(response, text));
  return JSON.parse(text);
}

/** The port's guards answer in plain text. Anything else, such as a page of HTML, is from a proxy. */
function whyNotJson({ headers, status }, text) {
  return headers.get('Content-Type')?.startsWith('text/plain') && text.trim() ? text : `Something between the browser and Weir answered in its place, with status ${status}.`;
}

// All that a page shows is named in its address, as #/PAGE?PARAMETERS, so any view can be shared.

export function current() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { page: page || 'groups', parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function to(page, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== undefined && value !== null));
  return `#/${page}${String(query) && `?${query}`}`;
}

/** This page, with some parameters changed. Null removes one. */
export function changed(changes) {
  const { page, parameters } = current();
  return to(page, { ...parameters, ...changes });
}

export const go = (address) => (location.hash === address ? reload() : location.assign(address));

/** A tail keeps its page fresh, and would lose its records and its notes if it began again. */
export function reload() {
  if (!current().parameters.tail) window.dispatchEvent(new Event('hashchange'));
}

// Keeps the user's place: Back returns to where a page was left, and the next page of a list begins at its first row.

const MOST_PLACES = 200;
const places = new Map();
let entry, pagedList;

history.scrollRestoration = 'manual';

document.addEventListener('click', ({ target }) => {
  pagedList = target.closest('.pager a')?.closest('.card, .content');
});

/** Call it when the address changes, before the page does. It returns what to do once the new page is drawn. */
export function changePlace() {
  const link = document.activeElement?.closest('main a')?.getAttribute('href');
  if (entry) places.set(entry, { top: window.scrollY, link });
  if (places.size > MOST_PLACES) places.delete(places.keys().next().value);
  if (!history.state) history.replaceState({ entry: String(Math.random()) }, '');
  entry = history.state.entry;
  const [place, list] = [places.get(entry), pagedList];
  pagedList = null;
  return () => {
    if (place) {
      [...document.querySelectorAll('main a')].find((each) => each.getAttribute('href') === place.link)?.focus({ preventScroll: true });
      window.scrollTo(0, place.top);
    } else if (list?.getBoundingClientRect().top < 0) {
      list.scrollIntoView();
    }
  };
}

// Tables, with the filter, order and page in the address. The server does the work, so a table is never long.

import { changed, current } from '../address.js';
import { h } from '../dom.js';
import { count } from '../words.js';

const TYPING_MILLIS = 150;
let typingTimer;

/** A column is { title, cell, sort, numeric, hint }. */
export function table(columns, rows, keyOf, sortedBy) {
  const cell = (tag, column) => (column.numeric ? `${tag}.numeric` : tag);
  const direction = (column) => (column.numeric && column.sort !== 'partition' ? 'descending' : 'ascending');
  const title = (column) => h(cell('th', column),
    { scope: 'col', title: column.hint, 'aria-sort': Boolean(sortedBy) && column.sort === sortedBy && direction(column) },
    sortedBy && column.sort ? h('a', { href: changed({ sort: column.sort, skip: null }) }, column.title) : column.title);
  return h('div.scroll', h('table',
    h('thead', h('tr', columns.map(title))),
    h('tbody', rows.map((row) => h('tr', { 'data-key': keyOf(row) }, columns.map((column) => h(cell('td', column), { 'data-label': column.title }, column.cell(row))))))));
}

export function pagedTable(columns, list, keyOf) {
  if (!list.total) return h('p.none', `Nothing matches “${current().parameters.q}”.`);
  return [table(columns, list.rows, keyOf, list.sort), list.total > list.rows.length && pager(list)];
}

export const pageLink = (label, rel, changes) =>
  (changes ? h('a.button', { rel, href: changed(changes) }, label) : h('button', { disabled: true }, label));

export function pager({ total, skip, limit, rows }) {
  return h('footer.pager',
    h('span.muted', `${count(skip + 1)}–${count(skip + rows.length)} of ${count(total)}`),
    pageLink('Previous', 'prev', skip > 0 && { skip: Math.max(0, skip - limit) }),
    pageLink('Next', 'next', skip + limit < total && { skip: skip + limit }));
}

export function filter(label) {
  const oninput = ({ target }) => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => target.isConnected && location.replace(changed({ q: target.value || null, skip: null })), TYPING_MILLIS);
  };
  return h('input', { type: 'search', placeholder: label, 'aria-label': label, value: current().parameters.q ?? '', oninput });
}

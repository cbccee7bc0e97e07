import { h } from '../dom.js';

export const heading = (kind, title, ...rest) => h('div.heading', h('div', kind && h('p.kind', kind), h('h1.name', title)), rest);

export const card = (title, tools, ...content) =>
  h('section.card', { 'data-key': title }, h('header', h('h2', title), tools), content);

export const tile = (label, value, note) => h('div.tile', h('dt', label), h('dd', value), note && h('dd.note', note));

export const tiles = (...content) => h('dl.tiles', {}, content);

export const badge = (tone, text, title) => h(`span.badge.${tone}`, { title }, text);

export const verdict = (tone, title, text) => h(`section.verdict.${tone}`, h('div', h('h1', title), h('p', text)));

/** A button that says why, where it cannot be used. */
export function action(label, open, session, isAllowed = true, style = '') {
  const setting = session.node ? 'console_access=write' : '--console-access write';
  const reason = session.access !== 'write' ? `This console changes nothing. It needs ${setting}` : !isAllowed && 'Your ACLs do not allow this';
  return h(`button${style}`, { onclick: open, disabled: Boolean(reason), title: reason }, label);
}

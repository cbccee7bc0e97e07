import { h } from '../dom.js';

export const heading = (kind, title, ...rest) => h('div.heading', h('div', kind && h('p.kind', kind), h('h1.name', title)), rest);

export const card = (title, tools, ...content) =>
  h('section.card', { 'data-key': title }, h('header', h('h2', title), tools), content);

export const tile = (label, value, note) => h('div.tile', h('dt', label), h('dd', value), note && h('dd.note', note));

export const tiles = (...content) => h('dl.tiles', {}, content);

export const badge = (tone, text, title) => h(`span.badge.${tone}`, { title }, text);

export const verdict = (tone, title, text) => h(`section.verdict.${tone}`, h('div', h('h1', title), h('p', text)));

/** Buttons that change something, each { label, open, whyNot, style }. One that cannot be used is disabled, with the reason below it. */
export function actions(session, ...list) {
  const setting = session.node ? 'console_access=write' : '--console-access write';
  const reasonFor = ({ whyNot }) => (session.access === 'write' ? whyNot : `This console changes nothing. It needs ${setting}`);
  const reasons = [...new Set(list.map(reasonFor).filter(Boolean))];
  return h('div.offered',
    h('div.actions', list.map((each) => h(`button${each.style ?? ''}`, { onclick: each.open, disabled: Boolean(reasonFor(each)), title: reasonFor(each) }, each.label))),
    reasons.map((reason) => h('small.name', `${reason}.`)));
}

import { h } from '../dom.js';

const TOAST_MILLIS = 6000;
let toastTimer;

export const notice = (tone, ...text) => h(`p.notice.${tone}`, { role: tone === 'bad' ? 'alert' : 'status' }, text);

export const empty = (title, text, ...more) => h('div.empty', h('h2', title), h('p', text), more);

export function toast(...text) {
  const box = document.getElementById('toast');
  box.replaceChildren(h('p', {}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), TOAST_MILLIS);
}

// Shortcuts. Everything can also be reached by Tab.

import { h } from './dom.js';
import { openDialog } from './parts/dialog.js';
import { switchTheme } from './theme.js';

const press = (selector) => () => document.querySelector(selector)?.click();

const SHORTCUTS = new Map([
  ['1', ['Groups', press('nav [href="#/groups"]')]],
  ['2', ['Topics', press('nav [href="#/topics"]')]],
  ['3', ['Pipelines', press('nav [href="#/pipelines"]')]],
  ['4', ['Cluster', press('nav [href="#/cluster"]')]],
  ['5', ['Schemas', press('nav [href="#/schemas"]')]],
  ['/', ['Filter', () => document.querySelector('input[type=search]')?.select()]],
  ['j', ['Next row; Enter opens it', () => step(1)]],
  ['k', ['Previous row', () => step(-1)]],
  [']', ['Next page', press('[rel=next]')]],
  ['[', ['Previous page', press('[rel=prev]')]],
  ['t', ['Light or dark', switchTheme]],
  ['?', ['This list', showShortcuts]],
]);

function step(direction) {
  const rows = [...document.querySelectorAll('main tbody td:first-child a, main .record > summary')];
  rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(document.activeElement) + direction))]?.focus();
}

export function showShortcuts() {
  const dialog = openDialog('Keyboard');
  dialog.show(
    h('dl.shortcuts', [...SHORTCUTS].map(([key, [meaning]]) => [h('dt', h('kbd', key)), h('dd', meaning)])),
    h('footer', h('button', { onclick: dialog.close, autofocus: true }, 'Close')));
}

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
  if (event.target.matches('input, textarea, select')) {
    if (event.key === 'Escape') event.target.blur();
  } else if (SHORTCUTS.has(event.key)) {
    event.preventDefault();
    SHORTCUTS.get(event.key)[1]();
  }
});

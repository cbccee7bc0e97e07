// A modal dialog, and the forms in it.

import { h, render } from '../dom.js';
import { explained } from '../words.js';
import { notice } from './notices.js';

export function openDialog(title) {
  const body = h('div');
  const dialog = h('dialog', { 'aria-label': title, onclose: () => dialog.remove() }, h('h2.name', title), body);
  document.body.append(dialog);
  dialog.showModal();
  return {
    close: () => dialog.close(),
    show(...content) {
      body.replaceChildren(...content);
      body.querySelector('[autofocus], input, select')?.focus();
    },
  };
}

/** `submit` gets the fields by name, with null for an empty one. What it throws is shown, and nothing typed is lost. */
export function form({ fields, label, submit, cancel, cancelLabel = 'Cancel', isDestructive, isDisabled }) {
  const failure = h('div');
  const button = h(isDestructive ? 'button.destructive' : 'button.primary', { type: 'submit', disabled: isDisabled }, label);
  // The second half of a double click on the step before must not confirm this one.
  if (isDestructive) button.addEventListener('click', (event) => event.detail > 1 && event.preventDefault());
  let isBusy = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    button.setAttribute('aria-busy', 'true');
    render(failure);
    try {
      await submit(valuesOf(event.target));
    } catch (error) {
      render(failure, notice('bad', explained(error)));
    } finally {
      isBusy = false;
      button.removeAttribute('aria-busy');
    }
  }
  return h('form', { onsubmit, autocomplete: 'off' }, fields, failure,
    h('footer', h('button', { type: 'button', onclick: cancel, autofocus: isDestructive }, cancelLabel), button));
}

export const valuesOf = (element) => Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, value || null]));

export const field = (label, control, hint) => h('label', h('span', label), control, hint && h('small', hint));

/** Lines of NAME=VALUE, in their order. */
export const entries = (text) => (text ?? '').split('\n').filter((line) => line.trim()).map((line) => {
  const at = line.indexOf('=');
  if (at < 0 || !line.slice(0, at).trim()) throw new Error(`Expected NAME=VALUE, but a line is “${line.trim()}”.`);
  return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
});

/** The same as an object, so each name may be given once. */
export function pairs(text) {
  const all = entries(text);
  const [repeated] = all.find(([name], index) => all.findIndex(([other]) => other === name) < index) ?? [];
  if (repeated) throw new Error(`“${repeated}” is given twice.`);
  return Object.fromEntries(all);
}

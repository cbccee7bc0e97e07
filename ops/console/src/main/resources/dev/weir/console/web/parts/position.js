// The fields that name a place in a topic: its start, its end, an offset or a time.

import { h } from '../dom.js';
import { moment } from '../words.js';
import { field } from './dialog.js';

/** As it is typed, or as the pages show it. */
const OFFSET = /^(\d{1,18}|[1-9]\d{0,2}(,\d{3}){1,5})$/;

/** `labels` has the words for each kind that is offered. The style sheet shows only the chosen kind's input. */
export function positionFields(label, labels, position = Object.keys(labels)[0]) {
  const kind = kindOf(position);
  const time = kind === 'time' && Number.isFinite(Date.parse(position)) ? moment(Date.parse(position)).replace(' ', 'T') : null;
  return h('div.position',
    field(label, h('select', { name: 'kind' }, Object.entries(labels).map(([value, words]) => h('option', { value, selected: value === kind }, words)))),
    h('div.for-offset', field('Offset', h('input', { name: 'offset', inputmode: 'numeric', value: kind === 'offset' && OFFSET.test(position) && position }))),
    h('div.for-time', field('Local time', h('input', { name: 'time', type: 'datetime-local', step: 'any', value: time }))));
}

function kindOf(position) {
  if (['start', 'end', 'offset', 'time'].includes(position)) return position;
  return position.includes('T') ? 'time' : 'offset';
}

export function positionOf({ kind, offset, time }) {
  if (kind === 'offset' && !OFFSET.test(offset?.trim() ?? '')) throw new Error('Give the offset as a whole number, such as 1500 or 1,500.');
  return kind === 'offset' ? offset.trim().replaceAll(',', '') : kind === 'time' ? withZone(time) : kind;
}

/** The zone goes along, so that a preview can repeat the time as it was chosen. */
function withZone(local) {
  const date = new Date(local);
  if (!/^\d{4}-/.test(local ?? '') || Number.isNaN(date.getTime())) throw new Error('Give a date and a time, with a year of four digits.');
  if (!moment(date.getTime()).includes(local.slice(4, 16).replace('T', ' '))) throw new Error('Your clocks skip that time, when they change for the summer. Give another.');
  const minutes = Math.round(-date.getTimezoneOffset());
  const pad = (number) => String(Math.floor(number)).padStart(2, '0');
  return `${local}${minutes < 0 ? '-' : '+'}${pad(Math.abs(minutes) / 60)}:${pad(Math.abs(minutes) % 60)}`;
}

export const partitionsField = (value) => field('Partitions', h('input', { name: 'partitions', placeholder: 'All, or 0,4-7', value }));

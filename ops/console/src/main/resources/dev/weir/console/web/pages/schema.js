// One version of a subject, beside another. A record links here by its schema's id.

import { to } from '../address.js';
import { registry } from '../api.js';
import { h } from '../dom.js';
import { difference } from '../parts/difference.js';
import { card, heading, tile, tiles } from '../parts/layout.js';
import { indented } from '../parts/record.js';
import { phrase } from '../words.js';

const TYPES = { AVRO: 'Avro', PROTOBUF: 'Protobuf', JSON: 'JSON Schema' };

const linesOf = ({ schema }) => indented(schema).trimEnd().split('\n');

async function load({ name, version, against, id }, { signal }) {
  if (id) [{ subject: name, version }] = await registry(['schemas', 'ids', id, 'versions'], signal, { deleted: true });
  const one = (number) => registry(['subjects', name, 'versions', number], signal, { deleted: number !== 'latest' });
  const [versions, config, shown] = await Promise.all([
    registry(['subjects', name, 'versions'], signal, { deleted: true }), registry(['config', name], signal, { defaultToGlobal: true }), one(version ?? 'latest')]);
  const other = against ?? versions[versions.indexOf(shown.version) - 1];
  return { versions, config, shown, other: other && await one(other), problems: [] };
}

const choice = (label, numbers, chosen, addressOf) => h('select', { 'aria-label': label, onchange: ({ target }) => location.assign(addressOf(target.value)) },
  numbers.map((number) => h('option', { value: number, selected: number === chosen }, `${label} ${number}`)));

export default {
  section: 'schemas',
  title: ({ name, id }) => name ?? `Schema ${id}`,
  refreshMillis: () => 10000,
  load,
  view: ({ versions, config, shown, other }) => [
    heading('Subject', shown.subject, h('div.actions', { 'data-key': shown.version }, choice('Version', versions, shown.version, (version) => to('schema', { name: shown.subject, version })))),
    tiles(tile('Id', String(shown.id), shown.deleted && 'This version is deleted'), tile('Format', TYPES[shown.schemaType ?? 'AVRO']),
      tile('Compatibility', phrase(config.compatibilityLevel.toLowerCase()))),
    other && card('Changes', h('div', { 'data-key': `${shown.version} ${other.version}` },
      choice('Since version', versions, other.version, (against) => to('schema', { name: shown.subject, version: shown.version, against }))), difference(linesOf(other), linesOf(shown))),
    card('Schema', shown.references?.map((each) => h('a.name', { href: to('schema', { name: each.subject, version: each.version }) }, each.name)), h('pre.schema', linesOf(shown).join('\n'))),
  ],
};

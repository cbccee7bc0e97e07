// One record: a line that opens to show all of it.

import { to } from '../address.js';
import { h } from '../dom.js';
import { bytes, count, moment } from '../words.js';

const PREVIEW_CHARACTERS = 300;
const TOKENS = /"(?:[^"\\]|\\.)*"|[{[]\s*[}\]]|[{}[\],:]|[^\s"{}[\],:]+/g;
const DEEPEST_INDENT = 20;

export const recordList = (topic, records, isOpen) => h('div.records',
  h('div.titles', { 'aria-hidden': 'true' }, h('span.numeric', 'Partition'), h('span.numeric', 'Offset'), h('span', 'Time'), h('span', 'Key'), h('span', 'Value')),
  records.map((each) => record(topic, each, isOpen)));

function record(topic, { partition, offset, timestamp, key, value, headers, header_count: headerCount }, isOpen) {
  const isCut = [key, value].some((content) => content?.cut || content?.decoded?.cut) || headers.length < headerCount || headers.some((header) => header.value?.cut);
  return h('details.record', { 'data-key': `${partition}:${offset}:${Boolean(isOpen)}`, open: isOpen },
    h('summary', h('span.numeric', String(partition)), h('span.numeric', count(offset)), h('span.muted', moment(timestamp)), preview(key), preview(value)),
    h('dl',
      key && [h('dt', 'Key'), h('dd', whole(key))],
      headers.map((header) => [h('dt', 'Header'), h('dd', h('code.name', header.name), ' = ', whole(header.value))]),
      h('dt', 'Value'), h('dd', whole(value, indented)),
      h('dt'), h('dd.muted', value && `${bytes(value.bytes)} · `, isCut && 'Cut short · ',
        h('a', { href: to('topic', { name: topic, partitions: partition, from: offset, limit: 1 }) }, isCut && !isOpen ? 'Show more of this record' : 'Link to this record'))));
}

const absent = (words) => h('i.muted', words);

function preview(content) {
  if (!content) return absent('null');
  if (content.decoded) return h('code.name', content.decoded.text.slice(0, PREVIEW_CHARACTERS));
  if (content.base64) return absent(`${bytes(content.bytes)}, not text`);
  return content.bytes ? h('code.name', content.text.slice(0, PREVIEW_CHARACTERS)) : absent('empty');
}

function whole(content, layOut = (text) => text) {
  if (!content?.bytes) return preview(content);
  const { decoded } = content;
  if (decoded) return [h('a', { href: to('schema', { id: decoded.schema_id }) }, `Schema ${decoded.schema_id}`), ' ', h('pre', layOut(decoded.text), decoded.cut ? '…' : '')];
  const more = content.cut ? '…' : '';
  return content.base64 ? [absent('Base64 '), h('pre', content.base64, more)] : h('pre', layOut(content.text), more);
}

/** Only the spaces change. Printing what was parsed would round long numbers and drop repeated names. */
export function indented(text) {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const newLine = (change) => `\n${'  '.repeat(Math.min((depth += change), DEEPEST_INDENT))}`;
  return text.match(TOKENS).map((token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    return token === ',' ? token + newLine(0) : token === ':' ? ': ' : token;
  }).join('');
}

// Searching a topic. The server searches for a moment at a time, so a search ends as soon as this page stops asking.

import { go, to } from '../address.js';
import { get } from '../api.js';
import { h, render } from '../dom.js';
import { field, valuesOf } from '../parts/dialog.js';
import { empty, notice, toast } from '../parts/notices.js';
import { partitionsField, positionFields, positionOf } from '../parts/position.js';
import { recordList } from '../parts/record.js';
import { count, explained, plural } from '../words.js';

/** A search pauses after so many matches, and keeps at most ten times as many. */
const MATCHES = 50;

let round = 0;

class RecordSearch extends HTMLElement {
  connectedCallback() {
    if (this.search) return;
    this.search = { records: [], searched: 0, unjudged: 0, dropped: 0 };
    this.run();
  }

  disconnectedCallback() {
    // A refresh of the page may move this element, which takes it out for a moment.
    queueMicrotask(() => this.isConnected || this.running?.abort());
  }

  async run() {
    const { search } = this;
    const { signal } = (this.running = new AbortController());
    search.error = null;
    try {
      for (let wanted = MATCHES; wanted > 0 && search.resume !== null;) {
        this.draw();
        const step = await get('search', { ...this.model, resume: search.resume, limit: MATCHES }, signal);
        search.total ??= step.searched + step.remaining;
        search.reason ??= step.unjudged_reason;
        search.searched += step.searched;
        search.unjudged += step.unjudged;
        search.records.push(...step.records);
        search.dropped += search.records.splice(0, Math.max(0, search.records.length - 10 * MATCHES)).length;
        Object.assign(search, { resume: step.resume, remaining: step.remaining });
        wanted -= step.records.length;
      }
    } catch (error) {
      if (!signal.aborted) search.error = error;
    }
    this.running = null;
    this.draw();
  }

  draw() {
    const { records, searched, remaining, total, resume, unjudged, reason, dropped, error } = this.search;
    const isDone = resume === null;
    const matches = records.length + dropped;
    const found = `${count(matches)} ${matches === 1 ? 'match' : 'matches'} in ${plural(searched, 'record')}.`;
    const left = remaining === undefined ? '' : ` Up to ${count(remaining)} are left.`;
    render(this,
      h('div.searching', { 'data-key': 'progress' },
        !isDone && h('progress', { max: total, value: total && Math.max(0, total - remaining), 'aria-label': 'Searched so far' }),
        h('span', { role: 'status' }, isDone ? `The search is complete: ${found}` : `${this.running ? 'Searching' : 'Stopped'}: ${found}${left}`),
        !isDone && h('button', { onclick: () => (this.running ? this.running.abort() : this.run()) }, this.running ? 'Cancel' : 'Search on')),
      h('div.notices', { 'data-key': 'notices' },
        error && notice('bad', explained(error)),
        unjudged > 0 && notice('warn', `It could not be told whether ${plural(unjudged, 'record')} would match. ${reason}.`),
        dropped > 0 && notice('info', `The list keeps the last ${count(records.length)} matches.`)),
      records.length > 0 && recordList(this.model.topic, records));
  }
}

customElements.define('weir-search', RecordSearch);

function controls({ name, partitions, from, text, filter }) {
  const onsubmit = (event) => {
    event.preventDefault();
    try {
      const values = valuesOf(event.target);
      // So the same search can be asked for again.
      round += 1;
      go(to('topic', { name, tab: 'search', [values.by]: values.query, from: positionOf(values), partitions: values.partitions }));
    } catch (error) {
      toast(explained(error));
    }
  };
  return h('form.toolbar', { onsubmit, autocomplete: 'off', 'data-key': JSON.stringify([partitions, from, text, filter]) },
    field('By', h('select', { name: 'by' }, h('option', { value: 'text' }, 'Text'), h('option', { value: 'filter', selected: filter !== undefined }, 'Bloblang filter'))),
    h('div.grow', field('Search for', h('input', { name: 'query', required: true, spellcheck: 'false', value: text ?? filter, placeholder: 'Some text, or a filter such as this.total > 100' }))),
    positionFields('From', { start: 'The oldest', offset: 'An offset', time: 'A time' }, from),
    partitionsField(partitions),
    h('button.primary', { type: 'submit' }, 'Search'));
}

export function searchView({ topic, why_not: whyNot }, parameters, session) {
  if (whyNot.read || session.access === 'view') return empty('Records cannot be searched', `${whyNot.read ?? 'This console shows no records'}.`);
  const { partitions, from, text, filter } = parameters;
  const model = { topic, partitions, from, text, filter };
  return [
    controls(parameters),
    text === undefined && filter === undefined
      ? h('p.none', 'Text is looked for in keys, values and headers, in any case. A filter has the value in this, and the key and headers in @kafka_key and @NAME.')
      : h('weir-search', { model, 'data-key': JSON.stringify([model, round]) }),
  ];
}

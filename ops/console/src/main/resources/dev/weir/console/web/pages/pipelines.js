import { get } from '../api.js';
import { h } from '../dom.js';
import { badge, heading, tile, tiles } from '../parts/layout.js';
import { empty } from '../parts/notices.js';
import { plot, RATE } from '../parts/plot.js';
import { filter, pager } from '../parts/table.js';
import { bytes, count, duration, moment, phrase, plural, rate } from '../words.js';

const PER_PAGE = 10;
const RECENT_MILLIS = 60000;
const TONES = { running: 'good', stuck: 'bad', connecting: 'warn', finished: 'plain', failed: 'bad' };
const ORDERINGS = { key: 'By key', partition: 'By partition', none: 'None' };

function triggers(counts) {
  const all = Object.values(counts).reduce((sum, number) => sum + number, 0);
  const shares = Object.entries(counts).sort(([, one], [, other]) => other - one).map(([name, number]) => `${name} ${Math.round((100 * number) / all)}%`);
  return all ? `Sent by ${shares.slice(0, 2).join(', ')}` : 'Records a write';
}

function waiting({ state, work }) {
  if (work.waiting_for.length) return work.waiting_for.map((reason) => h('div', phrase(reason[0]) + reason.slice(1)));
  if (state === 'connecting') return 'Its input or output to connect';
  if (state !== 'running') return 'Nothing; it has ended';
  return work.records_in_flight === null ? 'It is too busy to say' : 'More input';
}

function lastError({ last_error: error, history }) {
  if (!error) return h('span.muted', 'None');
  return [
    h('pre.danger', error.message ?? 'Not shown, since it may quote a record.'),
    h('small', { title: moment(error.time) }, `${duration(Math.max(1, Math.round((history.now - error.time) / 1000)))} ago, in ${error.component}`),
  ];
}

/** Connected, but its writes keep failing. */
const isStuck = ({ state, work, last_error: error, history }) =>
  state === 'running' && work.records_in_flight > 0 && work.sent_rate === 0 && error !== null && history.now - error.time < RECENT_MILLIS;

function pipeline(row) {
  const { name, work } = row;
  const state = isStuck(row) ? 'stuck' : row.state;
  return h('section.card.pipeline', { 'data-key': name, 'aria-label': name },
    h('header', h('h2.name', name), badge(TONES[state], phrase(state)), work && h('code.route', `${work.input} → ${work.output}`)),
    work && h('div.pair',
      tiles(
        tile('Ordering', work.ordering.map((each) => ORDERINGS[each]).join(', '), `${work.computes_keys ? 'Computed keys, ' : ''}${plural(work.threads, 'thread')}`),
        tile('Throughput', RATE.value(work.sent_rate), `${count(work.received)} in, ${count(work.sent)} out`),
        tile('Mean batch', rate(work.mean_batch), triggers(work.batch_triggers)),
        tile('In flight', count(work.records_in_flight), `${plural(work.writes_in_flight, 'write')}, ${bytes(work.buffered_bytes)} of ${bytes(work.max_bytes)}`)),
      h('div.short', plot(`Throughput of ${name}`, RATE, row.history, work, [['Received', 'received_rate'], ['Sent', 'sent_rate']]))),
    h('dl.facts',
      work && [h('dt', 'Waiting for'), h('dd', waiting(row))],
      h('dt', work?.errors > 1 ? `Last of ${count(work.errors)} errors` : 'Last error'), h('dd', lastError(row))));
}

export default {
  section: 'pipelines',
  title: () => 'Pipelines',
  load: ({ q, skip }, { signal }) => get('pipelines', { q, skip, limit: PER_PAGE }, signal),
  view: ({ pipelines }, { q }) => [
    heading(null, 'Pipelines', (q || pipelines.total > 1) && h('div.actions', filter('Filter pipelines'))),
    pipelines.rows.map(pipeline),
    pipelines.total > pipelines.rows.length && pager(pipelines),
    !pipelines.total && h('section.card', q ? h('p.none', `Nothing matches “${q}”.`)
      : empty('No pipelines run here', 'A node runs every config in the directory that it is given, and picks up changes to them.',
        h('pre', 'weir serve --pipelines examples/quickstart'))),
  ],
};

import { reload } from '../address.js';
import { get, post } from '../api.js';
import { h } from '../dom.js';
import { actions, badge, heading, tile, tiles } from '../parts/layout.js';
import { empty, toast } from '../parts/notices.js';
import { plot, RATE } from '../parts/plot.js';
import { filter, pager, table } from '../parts/table.js';
import { bytes, count, duration, explained, moment, phrase, plural, rate } from '../words.js';

const PER_PAGE = 10;
const TONES = { running: 'good', stuck: 'bad', paused: 'info', connecting: 'warn', finished: 'plain', failed: 'bad' };
const OUTPUT_STATES = { ok: ['good', 'OK'], connecting: ['warn', 'Not connected'], failing: ['bad', 'Last write failed'], hanging: ['bad', 'No answer'] };
const ORDERINGS = { key: 'By key', partition: 'By partition', none: 'None' };

function triggers(counts) {
  const all = Object.values(counts).reduce((sum, number) => sum + number, 0);
  const shares = Object.entries(counts).sort(([, one], [, other]) => other - one).map(([name, number]) => `${name} ${Math.round((100 * number) / all)}%`);
  return all ? `Sent by ${shares.slice(0, 2).join(', ')}` : 'Records a write';
}

const hasEnded = (state) => state === 'finished' || state === 'failed';

function waiting({ state, work }) {
  if (work.waiting_for.length) return work.waiting_for.map((reason) => h('div', phrase(reason[0]) + reason.slice(1)));
  if (state === 'connecting') return 'Its input or output to connect';
  if (hasEnded(state)) return 'Nothing; it has ended';
  if (work.records_in_flight === null) return 'It is too busy to say';
  return work.paused ? 'Somebody to resume it' : 'More input';
}

function lastError({ last_error: error, history }) {
  if (!error) return h('span.muted', 'None');
  return [
    h('pre.danger', error.message ?? 'Not shown, since it may quote a record.'),
    h('small', { title: moment(error.time) }, `${duration(Math.max(1, Math.round((history.now - error.time) / 1000)))} ago, in ${error.component}`),
  ];
}

const outputColumns = [
  { title: 'Output', cell: (row) => [h('span.name', row.kind, row.address && ` at ${row.address}`), h('small.name', row.path)] },
  { title: 'State', cell: (row) => badge(...OUTPUT_STATES[row.state]) },
  { title: 'Written', numeric: true, cell: (row) => count(row.sent) },
];

function pauseButton({ name, work: { paused } }, whyNot, session) {
  const open = () => post(paused ? 'resume-pipeline' : 'pause-pipeline', { name }).then(reload, (error) => toast(explained(error)));
  return actions(session, { label: paused ? 'Resume' : 'Pause', open, whyNot });
}

function pipeline(row, whyNot, session) {
  const { name, state, work } = row;
  return h('section.card.pipeline', { 'data-key': name, 'aria-label': name },
    h('header', h('h2.name', name), badge(TONES[state], phrase(state)), work?.paused && state !== 'paused' && badge(TONES.paused, 'Paused'),
      work && h('code.route', `${work.input} → ${work.output}`), work && !hasEnded(state) && pauseButton(row, whyNot, session)),
    work && h('div.pair',
      tiles(
        tile('Ordering', work.ordering.map((each) => ORDERINGS[each]).join(', '), `${work.computes_keys ? 'Computed keys, ' : ''}${plural(work.threads, 'thread')}`),
        tile('Throughput', RATE.value(work.sent_rate), `${count(work.received)} in, ${count(work.sent)} out`),
        tile('Mean batch', rate(work.mean_batch), triggers(work.batch_triggers)),
        tile('In flight', count(work.records_in_flight), `${plural(work.writes_in_flight, 'write')}, ${bytes(work.buffered_bytes)} of ${bytes(work.max_bytes)}`)),
      h('div.short', plot(`Throughput of ${name}`, RATE, row.history, work, [['Received', 'received_rate'], ['Sent', 'sent_rate']]))),
    work?.outputs.length > 0 && h('div.bounded', table(outputColumns, work.outputs.map((output, index) => ({ ...output, index })), (output) => output.index)),
    h('dl.facts',
      work && [h('dt', 'Waiting for'), h('dd', waiting(row))],
      h('dt', work?.errors > 1 ? `Last of ${count(work.errors)} errors` : 'Last error'), h('dd', lastError(row))));
}

export default {
  section: 'pipelines',
  title: () => 'Pipelines',
  load: ({ q, skip }, { signal }) => get('pipelines', { q, skip, limit: PER_PAGE }, signal),
  view: ({ pipelines, why_not: whyNot }, { q }, session) => [
    heading(null, 'Pipelines', (q || pipelines.total > 1) && h('div.actions', filter('Filter pipelines'))),
    pipelines.rows.map((row) => pipeline(row, whyNot.pause, session)),
    pipelines.total > pipelines.rows.length && pager(pipelines),
    !pipelines.total && h('section.card', q ? h('p.none', `Nothing matches “${q}”.`)
      : empty('No pipelines run here', 'A node runs every config in the directory that it is given, and picks up changes to them.',
        h('pre', 'weir serve --pipelines examples/quickstart'))),
  ],
};

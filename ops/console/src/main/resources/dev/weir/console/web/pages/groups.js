// The first page: is anything late?

import { get } from '../api.js';
import { h } from '../dom.js';
import { COLUMNS, groupLink, outlook, statusName, TONES } from '../parts/lag.js';
import { badge, card, verdict } from '../parts/layout.js';
import { empty } from '../parts/notices.js';
import { sparkline } from '../parts/plot.js';
import { filter, pagedTable } from '../parts/table.js';
import { count, figure, plural } from '../words.js';

const ON_TIME_SECONDS = 10;
const LATE = ['losing_data', 'past_end', 'stalled', 'falling_behind', 'catching_up'];

const columns = [
  { title: 'Group', sort: 'name', cell: (row) => groupLink(row.group) },
  COLUMNS.status,
  COLUMNS.timeLag,
  { title: 'Trend', hint: 'Time lag over the last hour', cell: (row) => sparkline(row.trend, TONES[row.status ?? 'unknown'], ON_TIME_SECONDS) },
  COLUMNS.wait, COLUMNS.lag, COLUMNS.production, COLUMNS.consumption, COLUMNS.catchUp,
];

function answer({ statuses, worst, problems }) {
  const sum = (names) => names.reduce((total, name) => total + (statuses[name] ?? 0), 0);
  const [all, late, unknown] = [sum(Object.keys(statuses)), sum(LATE), sum(['unknown'])];
  if (late || unknown) {
    const title = late ? `${count(late)} of ${plural(all, 'group')} ${late === 1 ? 'is' : 'are'} late` : `No figures for ${plural(unknown, 'group')}`;
    return verdict(TONES[worst.status ?? 'unknown'], title, [groupLink(worst.group), ' ', outlook(worst)]);
  }
  if (problems.length) return verdict('warn', 'Some groups may be missing', 'None of those that can be seen is late.');
  const onTime = `${plural(sum(['ok']), 'group')} ${statuses.ok === 1 ? 'is' : 'are'} on time.`;
  if (!statuses.no_commit) return verdict('good', 'Nothing is late', onTime);
  return verdict('plain', statuses.ok ? `${count(statuses.no_commit)} of ${plural(all, 'group')} cannot be judged` : 'No group can be judged',
    [groupLink(worst.group), ' has partitions without a commit', worst.lag > 0 && `, and ${figure(worst, 'lag', (records) => plural(records, 'record'))} that it could read`, '. ', statuses.ok && onTime]);
}

function noGroups({ topic_count: topics, problems }, session) {
  if (problems.length) return empty('No groups can be seen', 'The cluster has not said all that it knows.');
  const brokers = session.brokers === '127.0.0.1:9092' ? '' : ` -b ${session.brokers}`;
  return empty('No consumer groups yet',
    `A group appears here once a consumer joins it or commits${session.user ? ', if your ACLs let you describe it' : ''}. To try one:`,
    h('pre', `weir topic create greetings${brokers}\necho hello | weir topic produce greetings${brokers}\nweir topic consume greetings --group demo${brokers}`),
    h('a.button', { href: '#/topics' }, topics ? `See ${plural(topics, 'topic')}` : 'Go to topics'));
}

export default {
  section: 'groups',
  title: () => 'Groups',
  load: ({ q, sort, skip }, { signal }) => get('groups', { q, sort, skip }, signal),
  view(data, parameters, session) {
    if (!data.worst) return h('section.card', noGroups(data, session));
    const tally = Object.keys(TONES).filter((name) => data.statuses[name])
      .map((name) => badge(TONES[name], `${count(data.statuses[name])} ${name === 'ok' ? 'OK' : statusName(name).toLowerCase()}`));
    return [answer(data), card('Groups', [h('div.tally', tally), filter('Filter groups')], pagedTable(columns, data.groups, (row) => row.group))];
  },
};

import { to } from '../address.js';
import { registry } from '../api.js';
import { h } from '../dom.js';
import { card, heading } from '../parts/layout.js';
import { empty } from '../parts/notices.js';
import { filter, pagedTable } from '../parts/table.js';
import { plural } from '../words.js';

const PER_PAGE = 50;
const columns = [{ title: 'Subject', cell: (name) => h('a.name', { href: to('schema', { name }) }, name) }];

export default {
  section: 'schemas',
  title: () => 'Schemas',
  refreshMillis: () => 10000,
  async load({ q, skip: asked }, { signal }) {
    const names = (await registry(['subjects'], signal)).filter((name) => name.toLowerCase().includes((q ?? '').toLowerCase()));
    const skip = asked > 0 && asked < names.length ? Math.floor(asked) : 0;
    return { subjects: { total: names.length, skip, limit: PER_PAGE, rows: names.slice(skip, skip + PER_PAGE) }, problems: [] };
  },
  view: ({ subjects }, { q }) => [
    heading(null, 'Schemas'),
    subjects.total || q
      ? card('All subjects', [h('span.muted', plural(subjects.total, 'subject')), filter('Filter subjects')], pagedTable(columns, subjects, (name) => name))
      : h('section.card', empty('No schemas yet', 'Point a serializer at /registry on this port, or register one yourself.', h('pre', 'weir schema create orders-value order.avsc'))),
  ],
};

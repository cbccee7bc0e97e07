import { post } from '../api.js';
import { h } from '../dom.js';
import { field, pairs } from '../parts/dialog.js';
import { table } from '../parts/table.js';
import { plural, UNKNOWN } from '../words.js';
import { planAndConfirm } from './plan.js';

const COLUMNS = [
  { title: 'Setting', cell: (row) => h('code', row.name) },
  { title: 'Is', cell: (row) => h('code.name', row.before ?? UNKNOWN) },
  { title: 'Will be', cell: (row) => (row.after === null ? h('span.muted', 'The default') : h('code.name', row.after)) },
];

/** Only the lines that were edited are sent, so what somebody else has changed meanwhile stays. */
export function editSettings(topic, settings) {
  const own = new Map(settings?.filter((setting) => !setting.inherited).map(({ name, value }) => [name, value]));
  const lines = [...own].map(([name, value]) => `${name}=${value}\n`).join('');
  planAndConfirm({
    title: `Edit the settings of ${topic}`,
    fields: field('Settings of this topic', h('textarea', { name: 'settings', rows: 8, spellcheck: 'false', autofocus: true, placeholder: 'retention.ms=86400000' }, lines),
      'One NAME=VALUE a line. Remove a line to return to the default.'),
    makePlan(values) {
      const wanted = pairs(values.settings);
      const set = Object.entries(wanted).filter(([name, value]) => own.get(name) !== value);
      const unset = [...own.keys()].filter((name) => !Object.hasOwn(wanted, name));
      if (!set.length && !unset.length) throw new Error('No setting differs from what the topic has.');
      return post('plan-settings', { topic, set: Object.fromEntries(set), unset: unset.join(',') || null });
    },
    effects: (plan) => table(COLUMNS, plan.changes, (row) => row.name),
    confirmation: (plan) => `Change ${plural(plan.changes.length, 'setting')}`,
    done: (plan) => `Changed ${plural(plan.changes.length, 'setting')} of ${topic}.`,
  });
}

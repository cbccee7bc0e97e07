// A destructive action has two steps: its form makes a plan, and the plan is shown and confirmed.

import { go, reload } from '../address.js';
import { post } from '../api.js';
import { h } from '../dom.js';
import { form, openDialog } from '../parts/dialog.js';
import { notice, toast } from '../parts/notices.js';
import { table } from '../parts/table.js';
import { count } from '../words.js';

export const offsetColumn = (title, name) => ({ title, numeric: true, cell: (row) => count(row[name]) });

export const OFFSETS_COUNTED = 'These are counts of offsets, which include any markers and compacted records.';

export const unreadBy = (plan) =>
  Object.entries(plan.unread_by ?? {}).map(([group, unread]) => notice('warn', h('b.name', group), ` has yet to read ${count(unread)} of them.`));

export const partitionTable = (columns, plan) => [
  table(columns, plan.partitions, (row) => `${row.topic} ${row.partition}`),
  plan.partition_count > plan.partitions.length && h('p.muted', `And ${count(plan.partition_count - plan.partitions.length)} more partitions.`),
];

/** Without `fields` it goes straight to the plan. `leadsTo` is the address to show afterwards, where this page will be gone. */
export function planAndConfirm({ title, fields, makePlan, effects, details, changesNothing, confirmation, done, leadsTo }) {
  const dialog = openDialog(title);
  const question = form({
    fields: fields ?? h('p.muted', 'Nothing is changed until you confirm what this will affect.'),
    label: 'Preview',
    cancel: dialog.close,
    submit: async (values) => dialog.show(review(await makePlan(values))),
  });

  const review = (plan) => form({
    fields: [
      changesNothing?.(plan) ? notice('info', 'That would change nothing.') : effects(plan),
      plan.notes?.map((note) => notice('info', note)),
      [...plan.warnings ?? [], ...plan.problems].map((warning) => notice('warn', warning)),
      !changesNothing?.(plan) && details?.(plan),
    ],
    label: confirmation(plan),
    isDestructive: true,
    isDisabled: changesNothing?.(plan),
    cancelLabel: 'Back',
    cancel: () => dialog.show(question),
    async submit() {
      await post('confirm', { plan: plan.plan });
      dialog.close();
      toast(done(plan));
      if (leadsTo) go(leadsTo);
      else reload();
    },
  });

  dialog.show(question);
  if (!fields) question.requestSubmit();
}

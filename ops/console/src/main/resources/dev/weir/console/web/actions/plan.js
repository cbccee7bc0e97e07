// A destructive action has two steps: its form makes a plan, and the plan is shown and confirmed.

import { reload } from '../address.js';
import { post } from '../api.js';
import { h } from '../dom.js';
import { form, openDialog } from '../parts/dialog.js';
import { notice, toast } from '../parts/notices.js';
import { table } from '../parts/table.js';
import { count } from '../words.js';

export const offsetColumn = (title, name) => ({ title, numeric: true, cell: (row) => count(row[name]) });

export function planAndConfirm({ title, fields, makePlan, effects, columns, confirmation, done }) {
  const dialog = openDialog(title);
  const question = form({ fields, label: 'Preview', cancel: dialog.close, submit: async (values) => dialog.show(review(await makePlan(values))) });

  const review = (plan) => form({
    fields: plan.partition_count === 0 ? notice('info', 'That would change nothing.') : [
      effects(plan),
      plan.problems.map((problem) => notice('warn', problem)),
      table(columns, plan.partitions, (row) => `${row.topic} ${row.partition}`),
      plan.partition_count > plan.partitions.length && h('p.muted', `And ${count(plan.partition_count - plan.partitions.length)} more partitions.`),
    ],
    label: confirmation(plan),
    isDestructive: true,
    isDisabled: plan.partition_count === 0,
    cancelLabel: 'Back',
    cancel: () => dialog.show(question),
    async submit() {
      await post('confirm', { plan: plan.plan });
      dialog.close();
      toast(done(plan));
      reload();
    },
  });

  dialog.show(question);
}

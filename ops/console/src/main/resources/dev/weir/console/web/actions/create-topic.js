import { go, to } from '../address.js';
import { post } from '../api.js';
import { h } from '../dom.js';
import { field, form, openDialog, pairs } from '../parts/dialog.js';
import { toast } from '../parts/notices.js';

export function createTopic() {
  const dialog = openDialog('Create a topic');
  const number = (name) => h('input', { name, type: 'number', min: 1, placeholder: 'Default' });
  dialog.show(form({
    fields: [
      field('Name', h('input', { name: 'name', required: true, spellcheck: 'false' })),
      h('div.row', field('Partitions', number('partitions')), field('Replicas', number('replicas'))),
      field('Settings', h('textarea', { name: 'settings', rows: 3, spellcheck: 'false', placeholder: 'retention.ms=86400000' }), 'One NAME=VALUE a line'),
    ],
    label: 'Create',
    cancel: dialog.close,
    async submit(values) {
      const { topic } = await post('create-topic', { ...values, settings: pairs(values.settings) });
      dialog.close();
      toast(`Created ${topic}.`);
      go(to('topic', { name: topic }));
    },
  }));
}

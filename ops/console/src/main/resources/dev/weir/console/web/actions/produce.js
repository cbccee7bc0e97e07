import { reload, to } from '../address.js';
import { post } from '../api.js';
import { h } from '../dom.js';
import { entries, field, form, openDialog } from '../parts/dialog.js';
import { toast } from '../parts/notices.js';

export function produce(topic, partitions) {
  const dialog = openDialog(`Produce to ${topic}`);
  dialog.show(form({
    fields: [
      h('div.row',
        field('Key', h('input', { name: 'key', spellcheck: 'false', placeholder: 'None' })),
        field('Partition', h('input', { name: 'partition', type: 'number', min: 0, max: partitions - 1, placeholder: 'By key' }))),
      field('Value', h('textarea', { name: 'value', rows: 6, spellcheck: 'false' })),
      field('Subject', h('input', { name: 'subject', spellcheck: 'false', placeholder: 'None' }), `Such as ${topic}-value, to encode JSON with that subject's newest schema`),
      h('label.check', h('input', { name: 'tombstone', type: 'checkbox' }), 'Send a null value, which deletes the key from a compacted topic'),
      field('Headers', h('textarea', { name: 'headers', rows: 2, spellcheck: 'false' }), 'One NAME=VALUE a line. A name may repeat'),
    ],
    label: 'Produce',
    cancel: dialog.close,
    async submit({ key, partition, value, subject, tombstone, headers }) {
      if (tombstone && value) throw new Error('Clear the value, or do not send a null one.');
      const written = await post('produce', { topic, key, partition, subject, value: tombstone ? null : value ?? '', headers: entries(headers).map(([name, text]) => ({ [name]: text })) });
      dialog.close();
      const href = to('topic', { name: topic, partitions: written.partition, from: written.offset, limit: 1 });
      toast('Written at ', h('a', { href }, `partition ${written.partition}, offset ${written.offset}`), '.');
      reload();
    },
  }));
}

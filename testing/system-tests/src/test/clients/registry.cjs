// registry.cjs URL TOPIC FORMAT write | read HEX...: Confluent's serializers against a registry.
const confluent = require('@confluentinc/schemaregistry');
const protobuf = require('@bufbuild/protobuf');
const { FileDescriptorProtoSchema } = require('@bufbuild/protobuf/wkt');

const [url, topic, schemaType, action, ...records] = process.argv.slice(2);
const registry = new confluent.SchemaRegistryClient({ baseURLs: [url] });
const VALUE = confluent.SerdeType.VALUE;

async function write(value) {
  const fields = Object.entries(value).map(([name, item]) => ({ name, isNumber: typeof item === 'number' }));
  if (schemaType === 'PROTOBUF') {
    const field = fields.map(({ name, isNumber }, i) => ({ name, jsonName: name, number: i + 1, label: 'LABEL_OPTIONAL', type: isNumber ? 'TYPE_INT32' : 'TYPE_STRING' }));
    const file = protobuf.fromJson(FileDescriptorProtoSchema, { name: 'order.proto', syntax: 'proto3', messageType: [{ name: 'Order', field }] });
    const order = protobuf.createFileRegistry(file, () => undefined).getMessage('Order');
    const serializer = new confluent.ProtobufSerializer(registry, VALUE, { autoRegisterSchemas: true });
    serializer.registry.add(order);
    return serializer.serialize(topic, protobuf.create(order, value));
  }
  const schema = schemaType === 'AVRO'
    ? { type: 'record', name: 'Order', fields: fields.map(({ name, isNumber }) => ({ name, type: isNumber ? 'int' : 'string', default: isNumber ? 0 : '' })) }
    : { additionalProperties: false, properties: Object.fromEntries(fields.map(({ name, isNumber }) => [name, { type: isNumber ? 'integer' : 'string' }])) };
  const id = await registry.register(`${topic}-value`, { schemaType, schema: JSON.stringify(schema) });
  const Serializer = schemaType === 'AVRO' ? confluent.AvroSerializer : confluent.JsonSerializer;
  return new Serializer(registry, VALUE, { useSchemaId: id }).serialize(topic, value);
}

async function main() {
  if (action === 'write') {
    console.log((await write({ id: 1 })).toString('hex'));
    console.log((await write({ id: 2, note: 'größer' })).toString('hex'));
    await write({ id: 'text' }).catch((refusal) => console.log('refused', refusal.errorCode));
  }
  const Deserializer = { AVRO: confluent.AvroDeserializer, PROTOBUF: confluent.ProtobufDeserializer, JSON: confluent.JsonDeserializer }[schemaType];
  for (const record of records) {
    const order = await new Deserializer(registry, VALUE, {}).deserialize(topic, Buffer.from(record, 'hex'));
    console.log(`${order.id} ${order.note}`);
  }
}

main().then(() => process.exit(0));

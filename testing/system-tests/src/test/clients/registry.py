"""registry.py URL TOPIC FORMAT write | read HEX...: Confluent's serializers against a registry."""
import json
import sys

from confluent_kafka.schema_registry import SchemaRegistryClient, SchemaRegistryError
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

url, topic, schema_type, action, *records = sys.argv[1:]
registry = SchemaRegistryClient({"url": url})
context = SerializationContext(topic, MessageField.VALUE)


def message_class(fields: dict[str, str]) -> type:
    """It imports a file of its own, which the serializer registers as a reference."""
    pool = descriptor_pool.DescriptorPool()
    pool.Add(descriptor_pb2.FileDescriptorProto(name="shop/unit.proto", syntax="proto3", message_type=[{"name": "Unit"}]))
    declared = [{"name": name, "number": number, "label": "LABEL_OPTIONAL", "type": "TYPE_INT32" if kind == "int" else "TYPE_STRING"}
                for number, (name, kind) in enumerate(fields.items(), 1)]
    declared.append({"name": "unit", "number": 9, "label": "LABEL_OPTIONAL", "type": "TYPE_MESSAGE", "type_name": ".Unit"})
    pool.Add(descriptor_pb2.FileDescriptorProto(name="order.proto", syntax="proto3", dependency=["shop/unit.proto"],
                                                message_type=[{"name": "Order", "field": declared}]))
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Order"))


def write(value: dict[str, object]) -> str:
    fields = {name: "int" if isinstance(item, int) else "string" for name, item in value.items()}
    if schema_type == "PROTOBUF":
        order = message_class(fields)
        return ProtobufSerializer(order, registry)(order(**value), context).hex()
    if schema_type == "AVRO":
        schema = {"type": "record", "name": "Order",
                  "fields": [{"name": name, "type": kind, "default": 0 if kind == "int" else ""} for name, kind in fields.items()]}
        return AvroSerializer(registry, json.dumps(schema))(value, context).hex()
    schema = {"title": "Order", "additionalProperties": False,
              "properties": {name: {"type": "integer" if kind == "int" else kind} for name, kind in fields.items()}}
    return JSONSerializer(json.dumps(schema), registry)(value, context).hex()


def read(record: bytes) -> str:
    if schema_type == "PROTOBUF":
        order = ProtobufDeserializer(message_class({"id": "int", "note": "string"}), {}, registry)(record, context)
        return f"{order.id} {order.note}"
    reader = AvroDeserializer(registry) if schema_type == "AVRO" else JSONDeserializer(None, schema_registry_client=registry)
    return "{id} {note}".format(**reader(record, context))


if action == "write":
    print(write({"id": 1}))
    print(write({"id": 2, "note": "größer"}))
    try:
        write({"id": "text"})
    except SchemaRegistryError as refusal:
        print("refused", refusal.error_code)
for each in records:
    print(read(bytes.fromhex(each)))

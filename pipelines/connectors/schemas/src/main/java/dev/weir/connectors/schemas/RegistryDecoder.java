package dev.weir.connectors.schemas;

import static dev.weir.schemas.JsonForm.Option.DEFAULT_VALUES;
import static dev.weir.schemas.JsonForm.Option.LOGICAL_TYPES;
import static dev.weir.schemas.JsonForm.Option.RAW_UNIONS;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.WireFormat;
import dev.weir.schemas.avro.AvroSchema;
import dev.weir.schemas.client.RegisteredSchema;
import dev.weir.schemas.client.RegistryClient;
import dev.weir.schemas.client.RegistryRecords;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The processor {@code schema_registry_decode}. */
final class RegistryDecoder implements RegistryProcessor.Conversion {
    private static final Field<Boolean> AVRO_RAW_JSON = flag("avro_raw_json", "The older name of `avro.raw_unions`.");
    private static final Field<Boolean> RAW =
            flag("raw_unions", "Write a union as its value, with no object around it that names the type.");
    private static final Field<Boolean> LOGICAL = flag(
            "preserve_logical_types", "Write decimals as numbers, dates and times in ISO 8601, and bytes in base64.");
    private static final Field<Optional<String>> STORE_SCHEMA = Field.optional(
            "store_schema_metadata",
            Type.string(),
            "The metadata in which to store the schema, for `parquet_encode`. It needs the two fields above.");
    private static final Field<Config> AVRO = Field.withDefault(
            "avro",
            Type.block(
                            RAW,
                            LOGICAL,
                            Field.unsupported("translate_kafka_connect_types", "Convert those fields in a mapping."),
                            Field.unsupported("mapping", "Map the decoded message."),
                            STORE_SCHEMA)
                    .convert(RegistryDecoder::checked),
            "{}",
            "How [Avro becomes JSON](../../guides/schemas.md#avro-as-json).");
    private static final Field<Boolean> EMIT_DEFAULT_VALUES = flag("emit_default_values", "The same.");
    private static final Field<Config> PROTOBUF = Field.withDefault(
            "protobuf",
            Type.block(
                    ProtobufProcessor.USE_PROTO_NAMES,
                    ProtobufProcessor.USE_ENUM_NUMBERS,
                    ProtobufProcessor.EMIT_UNPOPULATED,
                    EMIT_DEFAULT_VALUES,
                    Field.unsupportedUnless("serialize_to_json", "true", "")),
            "{}",
            "How Protobuf becomes JSON.");
    private static final Field<Config> JSON = Field.withDefault(
            "json",
            Type.block(Field.unsupported("coerce_data", "Convert those fields in a mapping.")),
            "{}",
            "A JSON record is checked, and left as it is.");
    private static final Field<Optional<Integer>> DEFAULT_SCHEMA_ID = Field.optional(
            "default_schema_id",
            Type.integer(0),
            "The schema of records that do not begin with a zero byte and an id.");

    static final Component COMPONENT = Component.processor(
            "schema_registry_decode",
            "Turns a record in a [schema registry's](../../guides/schemas.md) wire format into JSON, and sets the metadata `schema_id`. A record that does not fit, or whose id"
                    + " the registry does not have, goes on unchanged and flagged. While the registry cannot be asked, messages wait.",
            RegistryFields.with(
                    AVRO_RAW_JSON,
                    AVRO,
                    PROTOBUF,
                    JSON,
                    DEFAULT_SCHEMA_ID,
                    Field.tuning("cache_duration"),
                    Field.unsupported("sanitize_namespace_names", "Hyphens in names are accepted.")),
            (config, context) -> new RegistryProcessor(
                    new RegistryDecoder(config, RegistryFields.clientOf(config, context)), context));

    private final RegistryRecords records;
    private final Optional<Integer> defaultId;
    private final Optional<String> schemaKey;

    private RegistryDecoder(Config config, RegistryClient client) {
        Set<JsonForm.Option> options = RegistryFields.chosen(config, Map.of(AVRO_RAW_JSON, RAW_UNIONS));
        options.addAll(RegistryFields.chosen(config.get(AVRO), Map.of(RAW, RAW_UNIONS, LOGICAL, LOGICAL_TYPES)));
        options.addAll(RegistryFields.chosen(config.get(PROTOBUF), ProtobufProcessor.PRINTING));
        options.addAll(RegistryFields.chosen(config.get(PROTOBUF), Map.of(EMIT_DEFAULT_VALUES, DEFAULT_VALUES)));
        records = new RegistryRecords(client, new JsonForm(options));
        defaultId = config.get(DEFAULT_SCHEMA_ID);
        schemaKey = config.get(AVRO).get(STORE_SCHEMA);
    }

    private static Config checked(Config avro) {
        if (avro.get(STORE_SCHEMA).isPresent() && !(avro.get(RAW) && avro.get(LOGICAL))) {
            throw new IllegalArgumentException("store_schema_metadata needs raw_unions and preserve_logical_types");
        }
        return avro;
    }

    private static Field<Boolean> flag(String name, String doc) {
        return Field.withDefault(name, Type.bool(), "false", doc);
    }

    @Override
    public Message convert(List<Message> batch, int index) {
        Message message = batch.get(index);
        byte[] record = message.bytes();
        boolean isBare = defaultId.isPresent() && !WireFormat.hasPrefix(record);
        RegisteredSchema schema = isBare ? records.byId(defaultId.orElseThrow()) : records.schemaOf(record);
        Message decoded = message.withBytes(isBare ? schema.decodeBare(record) : schema.decode(record))
                .withMetadata("schema_id", (long) schema.id());
        return schemaKey.isPresent() && schema.schema() instanceof AvroSchema avro
                ? decoded.withMetadata(schemaKey.get(), avro.wholeText())
                : decoded;
    }
}

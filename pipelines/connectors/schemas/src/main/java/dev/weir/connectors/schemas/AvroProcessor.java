package dev.weir.connectors.schemas;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.avro.AvroSchema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.avro.SchemaNormalization;

/** The processor {@code avro}. */
final class AvroProcessor {
    private enum Encoding {
        TEXTUAL,
        BINARY,
        SINGLE
    }

    private static final Field<String> OPERATOR =
            Field.required("operator", Type.choice("to_json", "from_json"), "The direction.");
    private static final Field<Encoding> ENCODING = Field.withDefault(
            "encoding",
            Type.choice(Encoding.class),
            "textual",
            "That of the Avro: its own JSON, its binary form, or that behind the header of a single object.");

    static final Component COMPONENT = Component.processor(
            "avro",
            "Converts between Avro and [JSON with logical types](../../guides/schemas.md#avro-as-json), by a schema that the config gives. For records that begin with a schema id, use `schema_registry_decode`.",
            SchemaFields.with(SchemaFormat.AVRO, OPERATOR, ENCODING),
            (config, context) -> {
                var avro = new AvroProcessor(
                        (AvroSchema) SchemaFields.parse(SchemaFormat.AVRO, config), config.get(ENCODING));
                boolean toJson = config.get(OPERATOR).equals("to_json");
                return Processor.forEach(message ->
                        message.withBytes(toJson ? avro.toJson(message.bytes()) : avro.fromJson(message.bytes())));
            });

    private final Encoding encoding;
    private final RecordCodec json;
    private final RecordCodec textual;
    private final byte[] header;

    private AvroProcessor(AvroSchema schema, Encoding encoding) {
        this.encoding = encoding;
        json = schema.codec(JsonForm.of(JsonForm.Option.LOGICAL_TYPES));
        textual = schema.codec(JsonForm.STANDARD);
        header = ByteBuffer.allocate(10)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) 0xc3)
                .put((byte) 1)
                .putLong(SchemaNormalization.parsingFingerprint64(schema.schema()))
                .array();
    }

    private byte[] toJson(byte[] record) {
        return json.toJson(
                switch (encoding) {
                    case TEXTUAL -> ByteBuffer.wrap(textual.fromJson(record));
                    case BINARY -> ByteBuffer.wrap(record);
                    case SINGLE -> {
                        if (record.length < header.length
                                || !Arrays.equals(record, 0, header.length, header, 0, header.length)) {
                            throw new RecordMismatch(
                                    "The record does not begin with the header of a single object of this schema");
                        }
                        yield ByteBuffer.wrap(record).position(header.length);
                    }
                });
    }

    private byte[] fromJson(byte[] document) {
        byte[] binary = json.fromJson(document);
        return switch (encoding) {
            case TEXTUAL -> textual.toJson(ByteBuffer.wrap(binary));
            case BINARY -> binary;
            case SINGLE ->
                ByteBuffer.allocate(header.length + binary.length)
                        .put(header)
                        .put(binary)
                        .array();
        };
    }
}

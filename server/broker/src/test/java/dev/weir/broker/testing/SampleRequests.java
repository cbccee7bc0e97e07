package dev.weir.broker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.types.BoundField;
import org.apache.kafka.common.protocol.types.Schema;
import org.apache.kafka.common.protocol.types.Struct;
import org.apache.kafka.common.protocol.types.TaggedFields;
import org.apache.kafka.common.protocol.types.Type;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * A request of any API and version, filled in from Kafka's schema. Every list has one element, and every name, of a topic,
 * a group or a transactional id, is {@link #NAME}.
 */
public final class SampleRequests {
    public static final String NAME = "sample";

    private SampleRequests() {}

    public static ApiMessage of(ApiKeys api, int version, Uuid topicId) {
        Struct filled = struct(api.messageType.requestSchemas()[version], topicId);
        ByteBuffer bytes = ByteBuffer.allocate(filled.sizeOf());
        filled.writeTo(bytes);
        ApiMessage request = api.messageType.newRequest();
        request.read(new ByteBufferAccessor(bytes.flip()), (short) version);
        return request;
    }

    private static Struct struct(Schema schema, Uuid topicId) {
        Struct struct = new Struct(schema);
        for (BoundField field : schema.fields()) {
            struct.set(field, value(field.def.name, field.def.type, topicId));
        }
        return struct;
    }

    private static Object value(String name, Type type, Uuid topicId) {
        if (type instanceof Schema schema) {
            return struct(schema, topicId);
        }
        if (type instanceof TaggedFields) {
            return new TreeMap<Integer, Object>();
        }
        if (type.isArray()) {
            return name.equals("forgotten_topics_data")
                    ? new Object[0]
                    : new Object[] {value(name, type.arrayElementType().orElseThrow(), topicId)};
        }
        int number = switch (name) {
            case "acks" -> -1;
            case "resource_type", "resource_type_filter" -> ConfigResource.Type.TOPIC.id();
            // LITERAL, READ and ALLOW.
            case "resource_pattern_type", "pattern_type_filter", "operation", "permission_type" -> 3;
            case "max_bytes", "partition_max_bytes", "timeout_ms", "transaction_timeout_ms" -> 10_000;
            default -> 0;
        };
        return switch (((Type.DocumentedType) type)
                .typeName()
                .replace("COMPACT_", "")
                .replace("NULLABLE_", "")) {
            case "STRING" -> NAME;
            case "UUID" -> topicId;
            case "BOOLEAN" -> false;
            case "INT8" -> (byte) number;
            case "INT16" -> (short) number;
            case "UINT16", "INT32" -> number;
            case "INT64" -> (long) number;
            case "FLOAT64" -> (double) number;
            case "BYTES" -> ByteBuffer.allocate(4);
            case "RECORDS" -> MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(NAME.getBytes(UTF_8)));
            default -> throw new IllegalArgumentException(type.toString());
        };
    }
}

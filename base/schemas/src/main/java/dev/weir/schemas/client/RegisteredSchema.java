package dev.weir.schemas.client;

import com.google.protobuf.Descriptors.Descriptor;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.WireFormat;
import dev.weir.schemas.protobuf.ProtobufSchema;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A schema with its id, which converts whole records, prefix and all. Its methods throw {@link RecordMismatch}. Safe to use from any thread. */
public final class RegisteredSchema {
    private final int id;
    private final ParsedSchema schema;
    private final JsonForm form;

    /** By the indexes of a Protobuf message. The other formats have one, under the empty list. */
    private final Map<List<Integer>, RecordCodec> codecs = new ConcurrentHashMap<>();

    public RegisteredSchema(int id, ParsedSchema schema, JsonForm form) {
        this.id = id;
        this.schema = schema;
        this.form = form;
    }

    public int id() {
        return id;
    }

    public ParsedSchema schema() {
        return schema;
    }

    /** The id in the record is not looked at. */
    public byte[] decode(byte[] record) {
        ByteBuffer rest = ByteBuffer.wrap(record);
        WireFormat.readId(rest);
        return codecOf(isProtobuf() ? WireFormat.readMessageIndexes(rest) : List.of())
                .toJson(rest);
    }

    /** For a record that has no prefix. With Protobuf it is the file's first message. */
    public byte[] decodeBare(byte[] record) {
        return codecOf(isProtobuf() ? List.of(0) : List.of()).toJson(ByteBuffer.wrap(record));
    }

    /** With Protobuf, it becomes the first of the file's messages that it fits. */
    public byte[] encode(byte[] json) {
        if (!isProtobuf()) {
            return encode(json, List.of());
        }
        RecordMismatch first = null;
        for (Descriptor message : ((ProtobufSchema) schema).messages()) {
            try {
                return encode(json, ProtobufSchema.indexesOf(message));
            } catch (RecordMismatch mismatch) {
                first = first == null ? mismatch : first;
            }
        }
        throw first != null ? first : new RecordMismatch("The Protobuf schema " + id + " has no messages");
    }

    /** As the Protobuf message with these indexes. */
    public byte[] encode(byte[] json, List<Integer> messageIndexes) {
        return WireFormat.withPrefix(id, messageIndexes, codecOf(messageIndexes).fromJson(json));
    }

    private boolean isProtobuf() {
        return schema.format() == SchemaFormat.PROTOBUF;
    }

    private RecordCodec codecOf(List<Integer> indexes) {
        RecordCodec known = codecs.get(indexes);
        return known != null ? known : codecs.computeIfAbsent(indexes, this::newCodec);
    }

    private RecordCodec newCodec(List<Integer> indexes) {
        return isProtobuf() && schema instanceof ProtobufSchema file
                ? file.codec(file.messageAt(indexes), form)
                : schema.codec(form);
    }
}

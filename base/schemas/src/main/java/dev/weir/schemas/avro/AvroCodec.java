package dev.weir.schemas.avro;

import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.RecordMismatch;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;

/** Avro's binary encoding, to and from JSON. */
public final class AvroCodec implements RecordCodec {
    private final AvroType root;
    private final JsonForm form;

    AvroCodec(Schema schema, JsonForm form) {
        root = AvroType.of(schema, form.has(JsonForm.Option.LOGICAL_TYPES));
        this.form = form;
    }

    @Override
    public byte[] toJson(ByteBuffer record) {
        byte[] json = nextToJson(record);
        if (record.hasRemaining()) {
            throw new RecordMismatch(record.remaining()
                    + " bytes are left after the Avro record, so it was written with another schema");
        }
        return json;
    }

    /** Reads one of several records that follow each other, as in a block of a container file, and moves past it. */
    public byte[] nextToJson(ByteBuffer records) {
        return AvroToJson.convert(root, records, form);
    }

    @Override
    public byte[] fromJson(byte[] json) {
        return JsonToAvro.convert(root, json, form);
    }
}

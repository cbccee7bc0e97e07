package dev.weir.bloblang.extras;

import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.parser.SchemaParser;

/** Checks values against a JSON Schema. */
final class JsonSchemaCheck {
    private JsonSchemaCheck() {}

    static Transform compile(String source) {
        try {
            RecordCodec codec = (RecordCodec) SchemaParser.parse(SchemaFormat.JSON, source);
            return value -> {
                try {
                    codec.fromJson(JsonWriter.compact(value));
                    return value;
                } catch (RecordMismatch e) {
                    throw new EvaluationFailure(String.valueOf(e.getMessage()));
                }
            };
        } catch (InvalidSchema e) {
            throw new EvaluationFailure(String.valueOf(e.getMessage()));
        }
    }
}

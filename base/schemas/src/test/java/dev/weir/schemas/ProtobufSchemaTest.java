package dev.weir.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.StructProto;
import com.google.protobuf.TypeProto;
import com.google.type.DateTimeProto;
import dev.weir.schemas.client.RegisteredSchema;
import dev.weir.schemas.parser.SchemaParser;
import dev.weir.schemas.protobuf.ProtobufSchema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProtobufSchemaTest {
    private static final String ORDER = """
            // A comment.
            syntax = "proto3";
            package shop;
            import "google/protobuf/timestamp.proto";
            import "money.proto";
            option java_package = "com.example";
            message Order {
              int64 order_id = 1;
              map<string, int32> counts = 2;
              message Line { string sku = 1; }
              repeated Line lines = 3;
              optional string note = 4;
              oneof payment { Money cash = 5; bytes token = 6; }
              google.protobuf.Timestamp at = 7;
              State state = 8;
              reserved 9 to 11;
            }
            enum State { NEW = 0; PAID = 1; }
            message Refund { uint64 cents = 1; }
            """;
    private static final Map<String, String> IMPORTS =
            Map.of("money.proto", "syntax = \"proto3\"; package shop; message Money { sint32 cents = 1; }");

    private static ProtobufSchema parse(String text) {
        return (ProtobufSchema) SchemaParser.parse(SchemaFormat.PROTOBUF, text, IMPORTS);
    }

    private static String roundTrip(JsonForm form, String json) {
        RecordCodec codec = parse(ORDER).codec(form);
        return new String(codec.toJson(ByteBuffer.wrap(codec.fromJson(json.getBytes(UTF_8)))), UTF_8);
    }

    @Test
    void everyKindOfFieldComesThrough() {
        String json = """
                {"orderId":"9223372036854775807","counts":{"a":1},"lines":[{"sku":"1e99999"}],"note":"","cash":{"cents":-5},"at":"2024-02-29T01:02:03.000000004Z","state":"PAID"}""";
        assertThat(roundTrip(JsonForm.STANDARD, json)).isEqualTo(json);
        assertThat(parse(ORDER)
                        .codec(JsonForm.STANDARD)
                        .fromJson("{\"order_id\":150,\"cash\":{\"cents\":-1}}".getBytes(UTF_8)))
                .asHexString()
                .isEqualTo("0896012A020801");
    }

    @Test
    void theFormChoosesNamesAndDefaults() {
        assertThat(roundTrip(JsonForm.STANDARD, "{}")).isEqualTo("{}");
        assertThat(roundTrip(JsonForm.PLAIN, "{}"))
                .isEqualTo("{\"order_id\":\"0\",\"counts\":{},\"lines\":[],\"state\":\"NEW\"}");
        assertThat(roundTrip(
                        JsonForm.of(JsonForm.Option.ENUM_NUMBERS, JsonForm.Option.DISCARD_UNKNOWN),
                        "{\"state\":\"PAID\",\"x\":1}"))
                .isEqualTo("{\"state\":1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{\"x\":1}", "{\"orderId\":1.5}", "{\"orderId\":\"1e999999999\"}", "{} {}", "{orderId: 1}", "[]"
            })
    void whatDoesNotFitIsRefused(String json) {
        assertThatThrownBy(() -> roundTrip(JsonForm.STANDARD, json)).isInstanceOf(RecordMismatch.class);
    }

    @Test
    void aRecordNamesItsMessageAsConfluentsSerializersDo() {
        var schema = new RegisteredSchema(7, parse(ORDER), JsonForm.STANDARD);
        // The entries of the map are the first nested message, so Line is the second.
        Map.of(
                        "{\"orderId\":\"1\"}",
                        "0000000007000801",
                        "{\"sku\":\"a\"}",
                        "00000000070400020a0161",
                        "{\"cents\":\"1\"}",
                        "000000000702020801")
                .forEach((json, hex) -> {
                    assertThat(HexFormat.of().formatHex(schema.encode(json.getBytes(UTF_8))))
                            .isEqualTo(hex);
                    assertThat(schema.decode(HexFormat.of().parseHex(hex)))
                            .asString(UTF_8)
                            .isEqualTo(json);
                });
        assertThatThrownBy(() -> schema.decode(HexFormat.of().parseHex("00000000070212")))
                .hasMessageContaining("no message with the indexes [9]");
    }

    @Test
    void theTextAndTheDescriptorAreOneSchema() {
        ProtobufSchema schema = parse(ORDER);
        assertThat(parse(schema.canonicalText()).file().toProto())
                .isEqualTo(schema.file().toProto());
        assertThat(parse(schema.serialized()).canonicalText()).isEqualTo(schema.canonicalText());
        assertThat(parse("message A { optional int32 b = 2; optional int32 a = 1; }")
                        .normalizedText())
                .isEqualTo(parse("message A { optional int32 a = 1; optional int32 b = 2; }")
                        .canonicalText());
    }

    @Test
    void protocsDescriptorsSurviveTheText() {
        for (FileDescriptor file : List.of(
                StructProto.getDescriptor(),
                TypeProto.getDescriptor(),
                DateTimeProto.getDescriptor(),
                DescriptorProtos.getDescriptor())) {
            ProtobufSchema parsed =
                    parse(Base64.getEncoder().encodeToString(file.toProto().toByteArray()));
            assertThat(fieldsOf(parse(parsed.canonicalText()).file().getMessageTypes()))
                    .isNotEmpty()
                    .isEqualTo(fieldsOf(file.getMessageTypes()));
        }
    }

    private static List<String> fieldsOf(List<Descriptor> messages) {
        List<String> fields = new ArrayList<>();
        for (Descriptor message : messages) {
            message.getFields()
                    .forEach(field -> fields.add(field.toProto().toBuilder()
                            .clearJsonName()
                            .clearOptions()
                            .toString()));
            fields.addAll(fieldsOf(message.getNestedTypes()));
        }
        return fields;
    }
}

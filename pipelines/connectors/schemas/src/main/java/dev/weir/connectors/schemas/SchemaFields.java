package dev.weir.connectors.schemas;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.parser.SchemaParser;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields {@code schema} and {@code schema_path}, and the processor that needs no others. */
final class SchemaFields {
    private static final Field<Optional<String>> SCHEMA = Field.optional("schema", Type.string(), "The schema's text.");
    private static final Field<Optional<Path>> SCHEMA_PATH = Field.optional(
            "schema_path",
            Type.string().convert(SchemaFields::pathOf),
            "Or its file, such as `file://./order.json`, which is read when the pipeline starts.");

    static final Component JSON_SCHEMA = Component.processor(
            "json_schema",
            "Flags each message that does not fit a JSON Schema, and changes none. Drafts 4 to 2020-12 are known, and the default is 7. A `$ref` must stay within the schema.",
            with(SchemaFormat.JSON),
            (config, context) -> {
                RecordCodec validator = parse(SchemaFormat.JSON, config).codec(JsonForm.STANDARD);
                return Processor.forEach(message -> {
                    validator.fromJson(message.bytes());
                    return message;
                });
            });

    private SchemaFields() {}

    static Type<Config> with(SchemaFormat format, Field<?>... own) {
        return Type.block(Stream.concat(Stream.of(own), Stream.of(SCHEMA, SCHEMA_PATH))
                        .toList())
                .convert(config -> {
                    if (config.get(SCHEMA).isPresent()
                            == config.get(SCHEMA_PATH).isPresent()) {
                        throw new IllegalArgumentException("give exactly one of schema and schema_path");
                    }
                    try {
                        config.get(SCHEMA).ifPresent(text -> SchemaParser.parse(format, text));
                    } catch (InvalidSchema invalid) {
                        throw new IllegalArgumentException(invalid.getMessage(), invalid);
                    }
                    return config;
                });
    }

    private static Path pathOf(String address) {
        if (address.matches("https?://.*")) {
            throw new IllegalArgumentException(
                    "a schema is not fetched; save it to a file, or use schema_registry_decode");
        }
        return Path.of(address.replaceFirst("^file://", ""));
    }

    static ParsedSchema parse(SchemaFormat format, Config config) throws IOException {
        Optional<Path> file = config.get(SCHEMA_PATH);
        return SchemaParser.parse(
                format, file.isPresent() ? read(file.get()) : config.get(SCHEMA).orElseThrow());
    }

    static String read(Path file) throws IOException {
        try {
            return Files.readString(file);
        } catch (CharacterCodingException malformed) {
            throw new IOException(file + " is not in UTF-8");
        } catch (IOException failure) {
            throw new IOException(
                    "cannot read " + file + " (" + failure.getClass().getSimpleName() + ")");
        }
    }
}

package dev.weir.connectors.parquet;

import dev.weir.bloblang.BloblangException;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.RecordMismatch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;

/** The processor {@code parquet_encode}. */
final class ParquetEncoder implements Processor {
    private static final Field<Optional<List<Config>>> SCHEMA = Field.optional(
            "schema", Type.listOf(ColumnFields.column()), "The columns. Other fields of a message are left out.");
    private static final Field<Optional<String>> SCHEMA_METADATA = Field.optional(
            "schema_metadata",
            Type.string(),
            "Or the metadata in which `schema_registry_decode` has stored an Avro schema. A batch then becomes one file for each of its schemas.");
    private static final Field<String> COMPRESSION = Field.withDefault(
            "default_compression",
            Type.choice("uncompressed", "snappy", "gzip", "zstd", "lz4raw"),
            "uncompressed",
            "Of every column.");
    private static final Field<String> TIMESTAMP_UNIT = Field.withDefault(
            "default_timestamp_unit",
            Type.choice("NANOSECOND", "MICROSECOND", "MILLISECOND"),
            "NANOSECOND",
            "Of a `TIMESTAMP` in `schema`.");

    static final Component COMPONENT = Component.processor(
            "parquet_encode",
            "Turns a batch into one [Parquet file](../../guides/schemas.md#parquet), with a row for each message. A message that does not fit stays out of it, and goes on unchanged and flagged.",
            Type.block(SCHEMA, SCHEMA_METADATA, COMPRESSION, TIMESTAMP_UNIT, Field.tuning("default_encoding"))
                    .convert(config -> {
                        if (config.get(SCHEMA).isPresent()
                                == config.get(SCHEMA_METADATA).isPresent()) {
                            throw new IllegalArgumentException("give exactly one of schema and schema_metadata");
                        }
                        var unused = listedRows(config);
                        return config;
                    }),
            ParquetEncoder::new);

    private final Context context;
    private final Optional<RowBuilder> listed;
    private final String schemaKey;
    private final CompressionCodecName codec;

    private ParquetEncoder(Config config, Context context) {
        this.context = context;
        listed = listedRows(config);
        schemaKey = config.get(SCHEMA_METADATA).orElse("");
        codec = CompressionCodecName.valueOf(
                config.get(COMPRESSION).replace("raw", "_raw").toUpperCase(Locale.ROOT));
    }

    private static Optional<RowBuilder> listedRows(Config config) {
        TimeUnit unit = TimeUnit.valueOf(config.get(TIMESTAMP_UNIT).replace("SECOND", "S"));
        return config.get(SCHEMA).map(columns -> new RowBuilder(ColumnFields.schemaOf(columns, unit), false));
    }

    @Override
    public List<List<Message>> process(List<Message> batch) {
        Map<String, ParquetFile> bySchema = new LinkedHashMap<>();
        List<Message> leftOut = new ArrayList<>();
        for (Message message : batch) {
            try {
                if (context.mayWrite(message)) {
                    bySchema.computeIfAbsent(
                                    listed.isPresent() ? "" : schemaOf(message),
                                    avro -> new ParquetFile(
                                            listed.orElseGet(() -> new RowBuilder(AvroColumns.schemaOf(avro), true)),
                                            codec))
                            .add(message);
                } else {
                    leftOut.add(message);
                }
            } catch (RecordMismatch | InvalidSchema | BloblangException misfit) {
                leftOut.add(message.withError(context.describe(misfit)));
            }
        }
        return List.of(Stream.concat(
                        bySchema.values().stream()
                                .flatMap(file -> file.finish().stream())
                                .map(this::withoutSchema),
                        leftOut.stream())
                .toList());
    }

    private String schemaOf(Message message) {
        if (message.metadata().get(schemaKey) instanceof String avro) {
            return avro;
        }
        throw new RecordMismatch("The metadata '" + schemaKey + "' holds no Avro schema");
    }

    /** An output would send it as a header, for which it is too large. */
    private Message withoutSchema(Message file) {
        Map<String, Object> metadata = new LinkedHashMap<>(file.metadata());
        metadata.remove(schemaKey);
        return file.withMetadata(metadata);
    }
}

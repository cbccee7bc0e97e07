package dev.weir.connectors.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** The processor {@code parquet_decode}. */
record ParquetDecoder(boolean readsLogicalTypes, Context context) implements Processor {
    private static final String MAGIC = "PAR1";
    private static final Field<String> LOGICAL_TYPES = Field.withDefault(
            "handle_logical_types",
            Type.choice("v1", "v2"),
            "v1",
            "With `v2`, dates and times are ISO 8601 and not counts, a UUID is text and not bytes, and JSON is parsed.");

    static final Component COMPONENT = Component.processor(
            "parquet_decode",
            "Turns a [Parquet file](../../guides/schemas.md#parquet) into a message for each row. Its rows together may take `pipeline.max_bytes`.",
            Type.block(LOGICAL_TYPES, Field.unsupported("use_parquet_list_format", "A LIST is an array.")),
            (config, context) -> new ParquetDecoder(config.get(LOGICAL_TYPES).equals("v2"), context));

    @Override
    public List<List<Message>> process(List<Message> batch) {
        List<Message> results = new ArrayList<>();
        for (Message file : batch) {
            try {
                results.addAll(rowsOf(file));
            } catch (IOException | RuntimeException failure) {
                results.add(file.withError("Cannot read it as Parquet: " + context.describe(failure)));
            }
        }
        return List.of(results);
    }

    private List<Message> rowsOf(Message file) throws IOException {
        var rows = new RowReader(readsLogicalTypes, context.byteBudget());
        ParquetMetadata footer = footerOf(file.bytes());
        MessageType schema = footer.getFileMetaData().getSchema();
        List<Message> messages = new ArrayList<>();
        for (BlockMetaData group : footer.getBlocks().stream()
                .filter(block -> block.getRowCount() > 0)
                .toList()) {
            Map<ColumnPath, PageReader> columns = new HashMap<>();
            for (ColumnChunkMetaData column : group.getColumns()) {
                // The library builds a whole row before anything is charged for it.
                rows.requireRoom(Math.multiplyExact(column.getValueCount(), RowReader.VALUE_BYTES));
                columns.put(column.getPath(), new ColumnChunk(file.bytes(), column, rows::charge));
            }
            RecordReader<Group> records = new ColumnIOFactory(
                            footer.getFileMetaData().getCreatedBy())
                    .getColumnIO(schema)
                    .getRecordReader(new RowGroup(columns, group.getRowCount()), new GroupRecordConverter(schema));
            for (long i = 0; i < group.getRowCount(); i++) {
                messages.add(file.withStructured(rows.fieldsOf(records.read())));
            }
        }
        return messages;
    }

    /** A file ends with its footer, the footer's length and four letters. */
    private static ParquetMetadata footerOf(byte[] file) throws IOException {
        int end = file.length - Integer.BYTES - MAGIC.length();
        if (end < 0 || !new String(file, end + Integer.BYTES, MAGIC.length(), ISO_8859_1).equals(MAGIC)) {
            throw new IOException("it is not a Parquet file, or it is cut short or encrypted");
        }
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        Objects.checkIndex(length, end);
        return new ParquetMetadataConverter()
                .readParquetMetadata(
                        new ByteArrayInputStream(file, end - length, length), ParquetMetadataConverter.NO_FILTER);
    }

    private record RowGroup(Map<ColumnPath, PageReader> columns, long rows) implements PageReadStore {
        @Override
        public PageReader getPageReader(ColumnDescriptor column) {
            return requireNonNull(columns.get(ColumnPath.get(column.getPath())), "a row group lacks a column");
        }

        @Override
        public long getRowCount() {
            return rows;
        }
    }
}

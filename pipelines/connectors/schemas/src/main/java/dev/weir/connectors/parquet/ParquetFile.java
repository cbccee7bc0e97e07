package dev.weir.connectors.parquet;

import dev.weir.pipeline.api.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.example.data.GroupWriter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;

/** A file of one row group that is being written, and the messages that it stands for. */
final class ParquetFile {
    private static final ParquetProperties PROPERTIES =
            ParquetProperties.builder().build();

    private final RowBuilder rows;
    private final ColumnChunkPageWriteStore pages;
    private final ColumnWriteStore columns;
    private final RecordConsumer consumer;
    private final GroupWriter writer;
    private final List<Message> messages = new ArrayList<>();

    ParquetFile(RowBuilder rows, CompressionCodecName codec) {
        this.rows = rows;
        pages = new ColumnChunkPageWriteStore(
                new PageCodec(codec),
                rows.schema(),
                new HeapByteBufferAllocator(),
                PROPERTIES.getColumnIndexTruncateLength());
        columns = PROPERTIES.newColumnWriteStore(rows.schema(), pages);
        consumer = new ColumnIOFactory().getColumnIO(rows.schema()).getRecordWriter(columns);
        writer = new GroupWriter(consumer, rows.schema());
    }

    /** Throws, having added nothing, if the message does not fit. */
    void add(Message message) {
        writer.write(rows.rowOf(message.structured()));
        messages.add(message);
    }

    /** Empty if it has no rows. */
    Optional<Message> finish() {
        if (messages.isEmpty()) {
            return Optional.empty();
        }
        var bytes = new ByteArrayOutputStream();
        try (columns;
                pages;
                var file = new ParquetFileWriter(
                        new MemoryFile(bytes),
                        rows.schema(),
                        ParquetFileWriter.Mode.CREATE,
                        Long.MAX_VALUE,
                        0,
                        PROPERTIES.getColumnIndexTruncateLength(),
                        PROPERTIES.getStatisticsTruncateLength(),
                        true)) {
            consumer.flush();
            file.start();
            file.startBlock(messages.size());
            columns.flush();
            pages.flushToFileWriter(file);
            file.endBlock();
            file.end(Map.of());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return Optional.of(Message.combine(messages, bytes.toByteArray()));
    }
}

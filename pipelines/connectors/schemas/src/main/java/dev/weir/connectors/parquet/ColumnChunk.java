package dev.weir.connectors.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import java.util.function.LongConsumer;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/** The pages of one column in one row group. The library's own reader of files cannot be loaded without Hadoop. */
final class ColumnChunk implements PageReader {
    private final ColumnChunkMetaData column;
    private final LongConsumer charge;
    private final Queue<DataPage> pages = new ArrayDeque<>();
    private @Nullable DictionaryPage dictionary;

    /** The charge is told of memory before it is taken. */
    ColumnChunk(byte[] file, ColumnChunkMetaData column, LongConsumer charge) throws IOException {
        this.column = column;
        this.charge = charge;
        Objects.checkFromIndexSize(column.getStartingPos(), column.getTotalSize(), file.length);
        var in = new ByteArrayInputStream(file, (int) column.getStartingPos(), (int) column.getTotalSize());
        while (in.available() > 0) {
            PageHeader header = Util.readPageHeader(in);
            byte[] stored = in.readNBytes(header.compressed_page_size);
            CRC32 checksum = new CRC32();
            checksum.update(stored);
            if (header.isSetCrc() && header.crc != (int) checksum.getValue()) {
                throw new IOException("a page of " + column.getPath() + " does not match its CRC");
            }
            add(header, stored);
        }
        if (pages.stream().mapToLong(DataPage::getValueCount).sum() != column.getValueCount()) {
            throw new IOException(
                    "the pages of " + column.getPath() + " do not have as many values as the footer says");
        }
    }

    private void add(PageHeader header, byte[] stored) throws IOException {
        int size = header.uncompressed_page_size;
        charge.accept(size);
        switch (header.type) {
            case DICTIONARY_PAGE -> {
                charge.accept((long) Long.BYTES * header.dictionary_page_header.num_values);
                dictionary = new DictionaryPage(
                        expand(stored, size),
                        header.dictionary_page_header.num_values,
                        Encoding.valueOf(header.dictionary_page_header.encoding.name()));
            }
            case DATA_PAGE -> {
                DataPageHeader page = header.data_page_header;
                pages.add(new DataPageV1(
                        expand(stored, size),
                        page.num_values,
                        size,
                        null,
                        Encoding.valueOf(page.repetition_level_encoding.name()),
                        Encoding.valueOf(page.definition_level_encoding.name()),
                        Encoding.valueOf(page.encoding.name())));
            }
            case DATA_PAGE_V2 -> {
                DataPageHeaderV2 page = header.data_page_header_v2;
                int levels = page.repetition_levels_byte_length + page.definition_levels_byte_length;
                byte[] values = Arrays.copyOfRange(stored, levels, stored.length);
                pages.add(DataPageV2.uncompressed(
                        page.num_rows,
                        page.num_nulls,
                        page.num_values,
                        BytesInput.from(stored, 0, page.repetition_levels_byte_length),
                        BytesInput.from(stored, page.repetition_levels_byte_length, page.definition_levels_byte_length),
                        Encoding.valueOf(page.encoding.name()),
                        page.is_compressed && values.length > 0
                                ? expand(values, size - levels)
                                : BytesInput.from(values),
                        null));
            }
            case INDEX_PAGE -> {}
        }
    }

    private BytesInput expand(byte[] stored, int size) throws IOException {
        return BytesInput.from(new PageCodec(column.getCodec()).expand(stored, size));
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        return dictionary;
    }

    @Override
    public long getTotalValueCount() {
        return column.getValueCount();
    }

    @Override
    public @Nullable DataPage readPage() {
        return pages.poll();
    }
}

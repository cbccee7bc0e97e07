package dev.weir.connectors.file;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Decompresses a stream for another scanner. The JDK's decoder would take a damaged member for the end of the data, and in
 * JDK 17 one that has yet to arrive too.
 */
record GzipScanner(Scanner inner) implements Scanner {
    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        try {
            InputStream plain = GzipCompressorInputStream.builder()
                    .setInputStream(in)
                    .setDecompressConcatenated(true)
                    .get();
            inner.scan(new BufferedInputStream(plain), sink);
        } catch (EOFException cause) {
            throw new IOException("its gzip data is cut short", cause);
        }
    }
}

package dev.weir.connectors.file;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Decompresses a stream for another scanner. */
record GzipScanner(Scanner inner) implements Scanner {
    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        try (InputStream plain = GzipMembers.of(in)) {
            inner.scan(new BufferedInputStream(plain), sink);
        }
    }
}

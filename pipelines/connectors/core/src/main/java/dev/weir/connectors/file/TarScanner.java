package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** One message for each entry of a tar archive. */
record TarScanner(SizeLimit limit) implements Scanner {
    private static final int BLOCK_BYTES = 512;

    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        var tar = new TarArchiveInputStream(in, BLOCK_BYTES, UTF_8.name());
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            sink.accept(Message.of(limit.readAll(tar, entry.getName())).withMetadata("tar_name", entry.getName()));
        }
        // The reader takes part of a header for the end.
        if (tar.getBytesRead() % BLOCK_BYTES != 0) {
            throw new IOException("it is no tar archive, or is cut short");
        }
        // A decompressor checks its data only at the end.
        in.transferTo(OutputStream.nullOutputStream());
    }
}

package dev.weir.connectors.file;

import dev.weir.bloblang.compression.Codecs;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Changes a stream, as by decompressing it, for another scanner. */
record DecodingScanner(Decoder decoder, Scanner inner) implements Scanner {
    interface Decoder {
        /** Closing the result must leave the source open. */
        InputStream open(InputStream source) throws IOException;
    }

    static Scanner decompressing(Codecs.Algorithm algorithm, Scanner inner) {
        boolean isGzip = algorithm == Codecs.Algorithm.GZIP || algorithm == Codecs.Algorithm.PGZIP;
        return new DecodingScanner(
                source -> isGzip
                        ? GzipMembers.of(source)
                        : Codecs.decompressing(algorithm, new BufferedInputStream(CloseShieldInputStream.wrap(source))),
                inner);
    }

    static Scanner skippingBom(Scanner inner) {
        return new DecodingScanner(source -> Scanner.withoutByteOrderMark(CloseShieldInputStream.wrap(source)), inner);
    }

    @Override
    public Scanner forName(String name) throws IOException {
        return new DecodingScanner(decoder, inner.forName(name));
    }

    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        try (InputStream plain = decoder.open(in)) {
            inner.scan(new BufferedInputStream(plain), sink);
        }
    }
}

package dev.weir.connectors.file;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * The JDK's gzip stream, which gives each byte as soon as it can be had, but takes a damaged member for the end of the data. Here
 * that is an error. Closing it leaves the source open.
 */
final class GzipMembers extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final Source source;
    private long members = 1;
    private long filledBytes;
    private boolean reading;

    private GzipMembers(Source source) throws IOException {
        super(source, 8192);
        this.source = source;
    }

    static GzipMembers of(InputStream compressed) throws IOException {
        try {
            return new GzipMembers(new Source(compressed));
        } catch (EOFException cause) {
            throw cutShort(cause);
        } catch (ZipException cause) {
            throw new IOException("it does not begin as gzip data does: " + cause.getMessage(), cause);
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (reading) {
            // The JDK calls itself for each further member, so many empty ones would overflow the stack.
            members++;
            return 0;
        }
        reading = true;
        try {
            int count = 0;
            while (count == 0 && length > 0) {
                count = readUpToAFault(into, offset, length);
            }
            if (count < 0 && source.getCount() > filledBytes - inf.getRemaining() + TRAILER_BYTES) {
                members++;
                throw source.ended ? new EOFException() : new ZipException("Not in GZIP format");
            } else if (count < 0 && source.read() >= 0) {
                throw new IOException("it could not be read to its end");
            }
            return count;
        } catch (EOFException cause) {
            throw cutShort(cause);
        } catch (ZipException cause) {
            throw new IOException("its gzip data is damaged in member " + members + ": " + cause.getMessage(), cause);
        } finally {
            reading = false;
        }
    }

    /** The inflater throws even when it has put out sound bytes first, and throws again when it is next called. */
    private int readUpToAFault(byte[] into, int offset, int length) throws IOException {
        long before = inf.getBytesWritten();
        try {
            return super.read(into, offset, length);
        } catch (ZipException fault) {
            if (inf.getBytesWritten() == before) {
                throw fault;
            }
            return (int) (inf.getBytesWritten() - before);
        }
    }

    /** The JDK claims a byte until the end, and a buffer around this would wait for it. */
    @Override
    public int available() {
        return 0;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        filledBytes = source.getCount();
    }

    private static IOException cutShort(EOFException cause) {
        return new IOException("its gzip data is cut short", cause);
    }

    private static final class Source extends BoundedInputStream {
        boolean ended;

        @SuppressWarnings("deprecation") // Its builder is for classes that are not extended.
        Source(InputStream in) {
            super(new BufferedInputStream(in));
        }

        @Override
        public int read() throws IOException {
            int next = super.read();
            ended = next < 0;
            return next;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = super.read(into, offset, length);
            ended = count < 0;
            return count;
        }

        /** The JDK looks for another member only if something seems to be there. */
        @Override
        public int available() {
            return 1;
        }

        @Override
        public void close() {}
    }
}

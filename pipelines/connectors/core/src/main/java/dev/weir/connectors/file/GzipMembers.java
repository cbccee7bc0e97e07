package dev.weir.connectors.file;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.ZipException;

/**
 * The contents of gzip members that follow each other, each byte as soon as it can be had. The JDK's stream takes a damaged
 * member for the end of the data, and that of Commons Compress holds bytes back until a request is full. Closing it leaves the
 * source open.
 */
final class GzipMembers extends InputStream {
    private final DataInputStream source;
    private final Inflater inflater = new Inflater(true);
    private final CRC32 crc = new CRC32();
    private final byte[] input = new byte[8192];
    private int inputLength;
    private long members;
    private boolean inMember;

    GzipMembers(InputStream compressed) {
        source = new DataInputStream(new BufferedInputStream(compressed));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            return length == 0 ? 0 : inflate(into, offset, length);
        } catch (EOFException cause) {
            throw new IOException("its gzip data is cut short", cause);
        } catch (ZipException | DataFormatException cause) {
            throw new IOException("its gzip data is damaged in member " + members + ": " + cause.getMessage(), cause);
        }
    }

    private int inflate(byte[] into, int offset, int length) throws IOException, DataFormatException {
        while (inMember || beginMember()) {
            int inflated = inflateUpToAFault(into, offset, length);
            if (inflated > 0) {
                crc.update(into, offset, inflated);
                return inflated;
            } else if (inflater.finished()) {
                endMember();
            } else if (inflater.needsInput()) {
                feed();
            }
        }
        return -1;
    }

    /** The inflater throws even when it has put out sound bytes first, and throws again when it is next called. */
    private int inflateUpToAFault(byte[] into, int offset, int length) throws DataFormatException {
        long before = inflater.getBytesWritten();
        try {
            return inflater.inflate(into, offset, length);
        } catch (DataFormatException fault) {
            if (inflater.getBytesWritten() == before) {
                throw fault;
            }
            return (int) (inflater.getBytesWritten() - before);
        }
    }

    /** False at the end of the source, which must hold at least one member. */
    private boolean beginMember() throws IOException {
        source.mark(1);
        if (source.read() < 0 && members > 0) {
            return false;
        }
        source.reset();
        members++;
        skipHeader();
        inflater.reset();
        crc.reset();
        inMember = true;
        return true;
    }

    /** The JDK's stream reads and checks the header when it is made, and nothing more. */
    private void skipHeader() throws IOException {
        InputStream keptOpen = new FilterInputStream(source) {
            @Override
            public void close() {}
        };
        try {
            new GZIPInputStream(keptOpen).close();
        } catch (ZipException cause) {
            throw members == 1
                    ? new IOException("it does not begin as gzip data does: " + cause.getMessage(), cause)
                    : cause;
        }
    }

    private void feed() throws IOException {
        source.mark(input.length);
        inputLength = source.read(input);
        if (inputLength < 0) {
            throw new EOFException();
        }
        inflater.setInput(input, 0, inputLength);
    }

    private void endMember() throws IOException {
        // The inflater was given more than the member holds.
        source.reset();
        source.skipNBytes(inputLength - (long) inflater.getRemaining());
        if (Integer.reverseBytes(source.readInt()) != (int) crc.getValue()
                || Integer.reverseBytes(source.readInt()) != (int) inflater.getBytesWritten()) {
            throw new ZipException("its checksum or length is wrong");
        }
        inMember = false;
    }

    @Override
    public void close() {
        inflater.end();
    }
}

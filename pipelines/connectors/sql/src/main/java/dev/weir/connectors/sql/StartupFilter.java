package dev.weir.connectors.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/**
 * Takes the time zone out of the message that opens a PostgreSQL session. The JDBC driver always sends the JVM's, which
 * overrides the dsn's, the role's, the database's and the server's; and no query can then tell what the server's was.
 */
final class StartupFilter extends FilterOutputStream {
    private static final int HEAD_BYTES = 8;
    private static final int PROTOCOL_MAJOR_VERSION = 3;

    /** Names and values take turns, and each ends with a zero byte. */
    private static final Pattern TIME_ZONE = Pattern.compile("\\A((?:[^\0]+\0[^\0]*\0)*?)TimeZone\0[^\0]*\0");

    private boolean started;

    StartupFilter(OutputStream out) {
        super(out);
    }

    /** The driver writes the message in one piece. Before it there may be requests for encryption, which are only a head. */
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        boolean first = !started && length > HEAD_BYTES;
        started |= first;
        ByteBuffer message = ByteBuffer.wrap(bytes);
        if (!first || message.getInt(offset) != length || message.getShort(offset + 4) != PROTOCOL_MAJOR_VERSION) {
            out.write(bytes, offset, length);
            return;
        }
        byte[] parameters = TIME_ZONE
                .matcher(new String(bytes, offset + HEAD_BYTES, length - HEAD_BYTES, ISO_8859_1))
                .replaceFirst("$1")
                .getBytes(ISO_8859_1);
        out.write(ByteBuffer.allocate(HEAD_BYTES + parameters.length)
                .putInt(HEAD_BYTES + parameters.length)
                .putInt(message.getInt(offset + 4))
                .put(parameters)
                .array());
    }
}

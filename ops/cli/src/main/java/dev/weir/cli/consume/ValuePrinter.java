package dev.weir.cli.consume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Printable;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Values alone: byte for byte into a file or pipe, and with control characters escaped on a terminal. */
final class ValuePrinter implements RecordPrinter {
    private final OutputStream out;
    private final boolean escapes;

    ValuePrinter(OutputStream out, boolean escapes) {
        this.out = new BufferedOutputStream(out, 64 << 10);
        this.escapes = escapes;
    }

    @Override
    public void print(ConsumerRecord<byte[], byte[]> record) throws IOException {
        byte[] value = record.value();
        if (value != null) {
            out.write(escapes ? Printable.escape(new String(value, UTF_8)).getBytes(UTF_8) : value);
        }
        out.write('\n');
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}

package dev.weir.cli.consume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Printable;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A record's fields go byte for byte into a file or pipe, and with control characters escaped to a terminal. */
final class TemplatePrinter implements RecordPrinter {
    private final OutputTemplate template;
    private final OutputStream out;
    private final boolean escapes;

    TemplatePrinter(OutputTemplate template, OutputStream out, boolean escapes) {
        this.template = template;
        this.out = new BufferedOutputStream(out, 64 << 10);
        this.escapes = escapes;
    }

    @Override
    public void print(ConsumerRecord<byte[], byte[]> record) throws IOException {
        for (OutputTemplate.Part part : template.parts()) {
            byte[] bytes = part.content().of(record);
            if (bytes != null) {
                out.write(
                        escapes && part.isField()
                                ? Printable.escape(new String(bytes, UTF_8)).getBytes(UTF_8)
                                : bytes);
            }
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}

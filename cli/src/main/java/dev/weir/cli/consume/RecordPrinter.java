package dev.weir.cli.consume;

import dev.weir.cli.terminal.Format;
import dev.weir.cli.terminal.Terminal;
import java.io.Flushable;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes records to standard output, one a line, buffered until {@link #flush}. */
interface RecordPrinter extends Flushable {
    void print(ConsumerRecord<byte[], byte[]> record) throws IOException;

    static RecordPrinter of(Format format, Terminal terminal) throws IOException {
        return format == Format.JSON
                ? new JsonRecordPrinter(terminal.out())
                : new ValuePrinter(terminal.out(), terminal.interactive().getAsBoolean());
    }
}

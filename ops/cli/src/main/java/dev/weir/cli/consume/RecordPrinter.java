package dev.weir.cli.consume;

import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.Terminal;
import java.io.Flushable;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Writes records to standard output, one a line, buffered until {@link #flush}. */
interface RecordPrinter extends Flushable {
    void print(ConsumerRecord<byte[], byte[]> record) throws IOException;

    static RecordPrinter of(OutputFormat format, OutputTemplate template, Terminal terminal) throws IOException {
        return format == OutputFormat.JSON
                ? new JsonRecordPrinter(terminal.out())
                : new TemplatePrinter(
                        template, terminal.out(), terminal.interactive().getAsBoolean());
    }
}

package dev.weir.cli.consume;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.client.RegistryFailure;
import dev.weir.schemas.client.RegistryRecords;
import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Prints records that begin with a schema id as JSON. */
record DecodingPrinter(RecordPrinter printer, RegistryRecords schemas, boolean decodesKeys, boolean decodesValues)
        implements RecordPrinter {
    @Override
    public void print(ConsumerRecord<byte[], byte[]> record) throws IOException {
        try {
            printer.print(new ConsumerRecord<>(
                    record.topic(),
                    record.partition(),
                    record.offset(),
                    record.timestamp(),
                    record.timestampType(),
                    record.serializedKeySize(),
                    record.serializedValueSize(),
                    decodesKeys && record.key() != null ? schemas.decode(record.key()) : record.key(),
                    decodesValues && record.value() != null ? schemas.decode(record.value()) : record.value(),
                    record.headers(),
                    record.leaderEpoch()));
        } catch (RecordMismatch | RegistryFailure | InvalidSchema failure) {
            printer.flush();
            throw CommandFailure.of("Cannot decode offset %d of partition %d: %s"
                    .formatted(record.offset(), record.partition(), failure.getMessage()));
        }
    }

    @Override
    public void flush() throws IOException {
        printer.flush();
    }
}

package dev.weir.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Adds messages to the transaction of their input. What a broker refuses fails that transaction and not the write, since
 * a message that went to a fallback would come again after the abort.
 */
record TransactionalOutput(ExactlyOnce link, RecordTemplate template, int mostBytes, OutputPolicy policy)
        implements Output {
    /** More than a batch's header and the framing of one record, and of one of its headers. */
    private static final int RECORD_OVERHEAD_BYTES = 100;

    private static final int HEADER_OVERHEAD_BYTES = 10;

    @Override
    public void connect() throws IOException {
        link.requireInput();
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException {
        for (int index = 0; index < batch.size(); index++) {
            try {
                List<TransactionSession> origins = batch.get(index).attached(TransactionSession.ATTACHMENT);
                FieldList.require(
                        !origins.isEmpty(),
                        "with exactly_once, every message must be derived from one of the Kafka input");
                ProducerRecord<byte[], byte[]> record = template.fill(batch, index);
                // The producer would refuse it too, but only by failing the transaction, and so again after each abort.
                FieldList.require(sizeOf(record) <= mostBytes, "the record is larger than the output allows");
                origins.get(0).send(record);
            } catch (IllegalArgumentException | ArithmeticException e) {
                throw PartialWriteException.stoppedAt(index, e);
            }
        }
    }

    private static long sizeOf(ProducerRecord<byte[], byte[]> record) {
        long bytes = RECORD_OVERHEAD_BYTES + lengthOf(record.key()) + lengthOf(record.value());
        for (Header header : record.headers()) {
            bytes += HEADER_OVERHEAD_BYTES + lengthOf(header.key().getBytes(UTF_8)) + lengthOf(header.value());
        }
        return bytes;
    }

    private static long lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}

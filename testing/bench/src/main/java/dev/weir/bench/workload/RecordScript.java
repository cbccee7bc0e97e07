package dev.weir.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/**
 * Numbered records dealt round the partitions of a topic. Number, partition, offset and bytes all follow from each
 * other, so a reader can check every byte and the order without keeping anything.
 *
 * @param keys 0 for none; a multiple of the partitions, so that a key stays in one
 */
record RecordScript(List<TopicPartition> partitions, int recordBytes, int keys) {
    private static final int NOISE_STARTS = 65_521;
    private static final byte[] NOISE = noise();

    RecordScript(List<TopicPartition> partitions, int recordBytes) {
        this(partitions, recordBytes, 0);
    }

    ProducerRecord<byte[], byte[]> record(int number) {
        byte[] value = new byte[recordBytes];
        ByteBuffer.wrap(value).putInt(number).put(NOISE, number % NOISE_STARTS, recordBytes - Integer.BYTES);
        TopicPartition partition = partitions.get(number % partitions.size());
        byte[] key = keys == 0 ? null : Integer.toString(number % keys).getBytes(UTF_8);
        return new ProducerRecord<>(partition.topic(), partition.partition(), key, value);
    }

    /** Returns the record's number, or throws if it is not what was written at its place. */
    int check(ConsumerRecord<byte[], byte[]> record) {
        return check(record, Math.toIntExact(record.offset() * partitions.size() + record.partition()));
    }

    /** The same for a record of the only partition, as it came in a fetch response. */
    int check(long offset, ByteBuffer value) {
        TopicPartition only = partitions.get(0);
        return check(new ConsumerRecord<>(only.topic(), only.partition(), offset, null, Utils.toArray(value)));
    }

    /** The same for a record whose offset does not tell its number. */
    int checkCopy(ConsumerRecord<byte[], byte[]> record) {
        return check(record, ByteBuffer.wrap(record.value()).getInt());
    }

    private int check(ConsumerRecord<byte[], byte[]> record, int number) {
        byte[] value = record.value();
        int from = number % NOISE_STARTS;
        if (value.length != recordBytes
                || ByteBuffer.wrap(value).getInt() != number
                || !Arrays.equals(value, Integer.BYTES, recordBytes, NOISE, from, from + recordBytes - Integer.BYTES)) {
            throw new IllegalStateException("%s-%d has the wrong bytes at offset %d"
                    .formatted(record.topic(), record.partition(), record.offset()));
        }
        return number;
    }

    private static byte[] noise() {
        byte[] noise = new byte[2 * NOISE_STARTS];
        new Random(1).nextBytes(noise);
        return noise;
    }
}

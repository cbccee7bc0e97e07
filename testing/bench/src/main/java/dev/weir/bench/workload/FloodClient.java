package dev.weir.bench.workload;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** Sends ready-made Produce requests from one thread, so that the cores are left to the broker. Every batch has the same records. */
final class FloodClient implements AutoCloseable {
    private static final short VERSION = 12;
    private static final int IN_FLIGHT = 5;
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    private final FloodShape shape;
    private final MemoryRecords batch;
    private final Selector selector = Selector.open();
    private final List<Sender> senders = new ArrayList<>();
    private long acknowledgedBatches;
    private boolean sending;

    /** Each connection goes to one leader, and takes turns among its share of that leader's partitions. */
    FloodClient(FloodShape shape, List<PartitionInfo> partitions) throws IOException {
        this.shape = shape;
        batch = MemoryRecords.withRecords(
                Compression.NONE,
                IntStream.range(0, shape.recordsPerBatch())
                        .mapToObj(index -> new SimpleRecord(System.currentTimeMillis(), valueOf(shape, index)))
                        .toArray(SimpleRecord[]::new));
        Map<Node, List<PartitionInfo>> byLeader =
                partitions.stream().collect(Collectors.groupingBy(PartitionInfo::leader));
        for (var leader : byLeader.entrySet()) {
            List<PartitionInfo> led = leader.getValue();
            int connections = Math.max(1, Math.round((float) shape.connections() * led.size() / partitions.size()));
            for (int i = 0; i < connections; i++) {
                senders.add(new Sender(
                        leader.getKey(),
                        led.subList(i * led.size() / connections, (i + 1) * led.size() / connections)));
            }
        }
    }

    /** Incompressible, after the prefix of a record of schema 1. */
    static byte[] valueOf(FloodShape shape, int indexInBatch) {
        byte[] value = new byte[shape.recordBytes()];
        new Random(indexInBatch).nextBytes(value);
        ByteBuffer.wrap(value).put((byte) 0).putInt(1);
        return value;
    }

    int batchBytes() {
        return batch.sizeInBytes();
    }

    /** Returns once every request is answered, with the number of batches that were acknowledged. */
    long flood(Duration length) throws IOException {
        long endNanos = System.nanoTime() + length.toNanos();
        acknowledgedBatches = 0;
        sending = true;
        for (Sender sender : senders) {
            sender.send();
        }
        while (sending || senders.stream().anyMatch(sender -> sender.unanswered > 0)) {
            if (selector.select(LONGEST_SILENCE.toMillis()) == 0) {
                throw new IOException("The broker has stopped answering");
            }
            sending = System.nanoTime() - endNanos < 0;
            for (SelectionKey key : selector.selectedKeys()) {
                Sender sender = (Sender) key.attachment();
                sender.receive();
                sender.send();
            }
            selector.selectedKeys().clear();
        }
        return acknowledgedBatches;
    }

    @Override
    public void close() throws IOException {
        for (Sender sender : senders) {
            sender.channel.close();
        }
        selector.close();
    }

    private ByteBuffer requestFor(List<PartitionInfo> partitions) {
        var request = new ProduceRequestData().setAcks((short) -1).setTimeoutMs((int) LONGEST_SILENCE.toMillis());
        partitions.stream()
                .collect(Collectors.groupingBy(PartitionInfo::topic))
                .forEach((topic, ofTopic) -> request.topicData()
                        .add(new ProduceRequestData.TopicProduceData()
                                .setName(topic)
                                .setPartitionData(ofTopic.stream()
                                        .map(partition -> new ProduceRequestData.PartitionProduceData()
                                                .setIndex(partition.partition())
                                                .setRecords(batch))
                                        .toList())));
        var header = new RequestHeader(ApiKeys.PRODUCE, VERSION, "flood", 1);
        ByteBuffer body = RequestUtils.serialize(header.data(), header.headerVersion(), request, VERSION);
        return ByteBuffer.allocateDirect(Integer.BYTES + body.remaining())
                .putInt(body.remaining())
                .put(body);
    }

    private final class Sender {
        final SocketChannel channel;
        int unanswered;
        private final SelectionKey key;
        private final List<ByteBuffer> requests = new ArrayList<>();
        private final ByteBuffer answers = ByteBuffer.allocateDirect(64 << 10);
        private ByteBuffer current = ByteBuffer.allocate(0);
        private int sent;

        Sender(Node leader, List<PartitionInfo> partitions) throws IOException {
            int perRequest = Math.min(shape.batchesPerRequest(), partitions.size());
            for (int first = 0; first < partitions.size(); first++) {
                requests.add(requestFor(IntStream.range(first * perRequest, (first + 1) * perRequest)
                        .mapToObj(index -> partitions.get(index % partitions.size()))
                        .toList()));
                if ((first + 1) * perRequest % partitions.size() == 0) {
                    break;
                }
            }
            channel = SocketChannel.open(new InetSocketAddress(leader.host(), leader.port()));
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            key = channel.register(selector, SelectionKey.OP_READ, this);
        }

        void send() throws IOException {
            while (current.hasRemaining() || (sending && unanswered < IN_FLIGHT)) {
                if (!current.hasRemaining()) {
                    current = requests.get(sent++ % requests.size()).clear();
                    unanswered++;
                }
                channel.write(current);
                if (current.hasRemaining()) {
                    break;
                }
            }
            key.interestOps(SelectionKey.OP_READ | (current.hasRemaining() ? SelectionKey.OP_WRITE : 0));
        }

        /** A refusal, as after a change of leader, only goes uncounted. */
        void receive() throws IOException {
            if (channel.read(answers) < 0) {
                throw new IOException("The broker closed a connection");
            }
            answers.flip();
            while (answers.remaining() >= Integer.BYTES
                    && answers.remaining() >= Integer.BYTES + answers.getInt(answers.position())) {
                int end = answers.getInt() + answers.position();
                ResponseHeader.parse(answers, ApiKeys.PRODUCE.responseHeaderVersion(VERSION));
                for (var topic : new ProduceResponseData(new ByteBufferAccessor(answers), VERSION).responses()) {
                    for (var partition : topic.partitionResponses()) {
                        acknowledgedBatches += partition.errorCode() == 0 ? 1 : 0;
                    }
                }
                answers.position(end);
                unanswered--;
            }
            answers.compact();
        }
    }
}

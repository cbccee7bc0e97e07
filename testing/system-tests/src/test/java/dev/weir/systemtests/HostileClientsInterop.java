package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.ProduceRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A node that the launcher runs, and a healthy client beside clients that misbehave. */
class HostileClientsInterop {
    private static final int MEGABYTE = 1_000_000;

    private final List<SocketChannel> sockets = new ArrayList<>();
    private BrokerProcess broker;
    private TopicPartition hostile;

    @TempDir
    Path directory;

    private void start(String javaOptions) throws Exception {
        broker = WeirProcess.serve(
                WeirProcess.launcher().withVariable("WEIR_JAVA_OPTS", javaOptions), directory, "--set=shards=2");
        broker.start();
        hostile = broker.clients().createTopic("hostile", 1, Map.of()).get(0);
    }

    @AfterEach
    void stop() throws IOException {
        for (SocketChannel socket : sockets) {
            socket.close();
        }
        broker.close();
    }

    @Test
    void aHealthyClientWorksThroughEverythingInASmallHeap() throws Exception {
        start("-Xmx256m");
        ByteBuffer large = produce(MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[MEGABYTE])));

        connect(5000);
        assertHealthyBeside("idle");
        flood(connect(100), large.slice(0, large.remaining() / 2), false);
        flood(connect(20), ByteBuffer.allocate(25 * MEGABYTE).putInt(0, 30 * MEGABYTE), false);
        assertHealthyBeside("half-frames");
        flood(connect(100), ByteBuffer.allocate(MEGABYTE).putInt(0, Integer.MAX_VALUE), false);
        assertHealthyBeside("two-gigabytes");
        assertThat(new Wire(broker.bootstrapServers())
                        .exchange(produceRequest(bomb()))
                        .errorCounts())
                .containsOnlyKeys(Errors.MESSAGE_TOO_LARGE);
        assertHealthyBeside("bomb");
        CompletableFuture<Void> producers = CompletableFuture.runAsync(() -> flood(connect(30), large, true));
        assertHealthyBeside("fast-producers");
        producers.join();
        var fromStart = new FetchRequest.PartitionData(Uuid.ZERO_UUID, 0, 0, MEGABYTE, Optional.empty());
        flood(
                connect(100),
                frame(FetchRequest.Builder.forConsumer((short) 12, 0, 1, Map.of(hostile, fromStart))
                        .build((short) 12)),
                true);
        flood(connect(50), frame(new ApiVersionsRequest.Builder().build((short) 3)), true);
        assertHealthyBeside("never-reading");

        assertThat(broker.log())
                .contains("kafka_request_max_bytes", "other clients need the memory")
                .doesNotContain("ERROR", "OutOf");
    }

    @Test
    void malformedRequestsLeaveTheProcessSmall() throws Exception {
        start("");
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            byte[] noise = new byte[12 + random.nextInt(i % 50 == 0 ? MEGABYTE : 200)];
            random.nextBytes(noise);
            ByteBuffer request = ByteBuffer.wrap(noise)
                    .putShort(4, (short) random.nextInt(80))
                    .putShort(6, (short) random.nextInt(8));
            try (SocketChannel socket = connect(1).get(0)) {
                socket.write(
                        request.putInt(0, i % 10 == 0 ? random.nextInt(100 * MEGABYTE) : noise.length - Integer.BYTES));
            } catch (IOException closedByBroker) {
                // That is one of its answers.
            }
        }

        assertHealthyBeside("malformed");
        assertThat(broker.log()).contains("does not parse").doesNotContain("ERROR");
        assertThat(broker.residentBytes()).isLessThan(400L * MEGABYTE);
    }

    /** One of its records is too large to pass as a small request. */
    private void assertHealthyBeside(String trouble) throws Exception {
        TopicPartition partition =
                broker.clients().createTopic(trouble, 1, Map.of()).get(0);
        List<String> values = List.of("small", "x".repeat(500_000));
        Topics.write(broker.clients(), partition, "none", values);
        assertThat(Topics.read(broker.clients(), partition).equals(values))
                .as(trouble)
                .isTrue();
    }

    private List<SocketChannel> connect(int count) {
        List<SocketChannel> opened = new ArrayList<>();
        try {
            while (opened.size() < count) {
                SocketChannel socket = SocketChannel.open(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(),
                        Integer.parseInt(broker.bootstrapServers().replaceFirst(".*:", ""))));
                sockets.add(socket);
                socket.configureBlocking(false);
                opened.add(socket);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return opened;
    }

    /** Each socket sends the bytes, once or over and over, as far as the broker takes them in a second. None reads. */
    private static void flood(List<SocketChannel> senders, ByteBuffer bytes, boolean repeat) {
        Map<SocketChannel, ByteBuffer> unsent = new HashMap<>();
        senders.forEach(socket -> unsent.put(socket, bytes.slice()));
        for (long endNanos = System.nanoTime() + 1_000_000_000L;
                !unsent.isEmpty() && System.nanoTime() - endNanos < 0; ) {
            unsent.entrySet().removeIf(sender -> {
                try {
                    ByteBuffer rest = sender.getValue();
                    int sent =
                            sender.getKey().write(rest.slice(rest.position(), Math.min(rest.remaining(), 128 * 1024)));
                    rest.position(rest.position() + sent);
                    return !(repeat && !rest.hasRemaining() ? rest.rewind() : rest).hasRemaining();
                } catch (IOException closedByBroker) {
                    return true;
                }
            });
        }
    }

    /** Two gigabytes of records in under a megabyte. */
    private static MemoryRecords bomb() {
        MemoryRecordsBuilder builder = MemoryRecords.builder(
                ByteBuffer.allocate(MEGABYTE), Compression.zstd().level(1).build(), TimestampType.CREATE_TIME, 0);
        byte[] zeros = new byte[MEGABYTE];
        IntStream.range(0, 2000).forEach(i -> builder.append(System.currentTimeMillis(), null, zeros));
        MemoryRecords records = builder.build();
        assertThat(records.sizeInBytes()).isLessThan(MEGABYTE);
        return records;
    }

    private ProduceRequest produceRequest(MemoryRecords records) {
        var data = new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        data.topicData()
                .add(new TopicProduceData()
                        .setName(hostile.topic())
                        .setPartitionData(List.of(new PartitionProduceData().setRecords(records))));
        return new ProduceRequest(data, (short) 12);
    }

    private ByteBuffer produce(MemoryRecords records) {
        return frame(produceRequest(records));
    }

    private static ByteBuffer frame(AbstractRequest request) {
        ByteBuffer bytes =
                request.serializeWithHeader(new RequestHeader(request.apiKey(), request.version(), "hostile", 1));
        return ByteBuffer.allocate(Integer.BYTES + bytes.remaining())
                .putInt(bytes.remaining())
                .put(bytes)
                .flip();
    }
}

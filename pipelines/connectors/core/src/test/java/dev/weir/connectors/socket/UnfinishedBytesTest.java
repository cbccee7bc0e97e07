package dev.weir.connectors.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.connectors.file.LineScanner;
import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.SizeLimit;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class UnfinishedBytesTest {
    private static final int LONG = 4 << 20;
    private static final Scanner LINES = new LineScanner("", new SizeLimit(LONG, null), false);

    private static InputStream lineOf(int length) {
        return new ByteArrayInputStream(("x".repeat(length) + "\n").getBytes(UTF_8));
    }

    @Test
    void atTheLimitALongMessageWaitsItsTurnAndAShortOneDoesNot() throws Exception {
        CountDownLatch firstIsWhole = new CountDownLatch(1);
        CountDownLatch room = new CountDownLatch(1);
        CountDownLatch waits = new CountDownLatch(1);
        UnfinishedBytes unfinished = new UnfinishedBytes(1 << 20, waits::countDown);
        ExecutorService connections = Executors.newCachedThreadPool();
        try {
            Future<?> first = connections.submit(() -> {
                unfinished.scan(LINES, lineOf(LONG), message -> {
                    firstIsWhole.countDown();
                    room.await();
                });
                return null;
            });
            assertThat(firstIsWhole.await(60, SECONDS)).isTrue();
            InputStream later = lineOf(LONG);
            Future<List<Integer>> second = connections.submit(() -> lengths(unfinished, later));
            assertThat(waits.await(60, SECONDS)).isTrue();
            assertThat(later.available()).isGreaterThan(LONG - (256 << 10));
            assertThat(connections
                            .submit(() -> lengths(unfinished, lineOf(1000)))
                            .get(60, SECONDS))
                    .containsExactly(1000);

            room.countDown();
            first.get(60, SECONDS);
            assertThat(second.get(60, SECONDS)).containsExactly(LONG);
        } finally {
            connections.shutdownNow();
        }
    }

    @Test
    void aConnectionThatRestsAfterALongLineKeepsNoLongBuffer() throws Exception {
        int[] lastBuffer = {0};
        InputStream source = new ByteArrayInputStream(lineOf(LONG - 1000).readAllBytes()) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                lastBuffer[0] = buffer.length;
                return super.read(buffer, offset, length);
            }
        };
        assertThat(lengths(new UnfinishedBytes(1 << 20, () -> {}), source)).containsExactly(LONG - 1000);
        assertThat(lastBuffer[0]).isLessThanOrEqualTo(128 << 10);
    }

    private static List<Integer> lengths(UnfinishedBytes unfinished, InputStream source) throws Exception {
        List<Integer> lengths = new ArrayList<>();
        unfinished.scan(LINES, source, message -> lengths.add(message.bytes().length));
        return lengths;
    }
}

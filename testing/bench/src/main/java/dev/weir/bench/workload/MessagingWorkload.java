package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import dev.weir.harness.MessagingServer;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Writes small and large messages to a message broker and reads them, from this process, with whole pipelines or with the bare client. */
public record MessagingWorkload(BareClient.Kind kind, boolean withWeir, double length) implements Workload {
    private static final int SMALL_BYTES = 100;
    private static final int LARGE_BYTES = 64 << 10;
    private static final int LARGE_MESSAGES = 3000;

    @Override
    public List<Measurement> run(Brokers unused) throws IOException, InterruptedException {
        List<Measurement> figures = new ArrayList<>();
        try (MessagingServer server = kind.startServer()) {
            for (int bytes : List.of(SMALL_BYTES, LARGE_BYTES)) {
                int count = (int) (length * (bytes == SMALL_BYTES ? kind.smallMessages : LARGE_MESSAGES));
                measure(server, "warm" + bytes, new byte[bytes], count);
                figures.addAll(measure(server, "timed" + bytes, new byte[bytes], count));
            }
        } catch (IOException | InterruptedException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException(e);
        }
        return figures;
    }

    private List<Measurement> measure(MessagingServer server, String name, byte[] payload, int count) throws Exception {
        BareClient client = kind.connect(server, name);
        try {
            double written = count
                    / (withWeir
                            ? writeThroughPipeline(client, payload, count)
                            : write(client, payload, count, sent -> {}));
            Measurement output = new Measurement("out, " + payload.length + " B, messages/s", written);
            return client.input.isEmpty()
                    ? List.of(output)
                    : List.of(
                            output,
                            new Measurement(
                                    "in, " + payload.length + " B, messages/s", count / read(client, payload, count)));
        } finally {
            client.close();
        }
    }

    private static int roundOf(byte[] payload) {
        return Math.min(1000, (1 << 20) / payload.length);
    }

    private static double write(BareClient client, byte[] payload, int count, IntConsumer beforeRound)
            throws Exception {
        long startNanos = System.nanoTime();
        for (int sent = 0; sent < count; sent += roundOf(payload)) {
            beforeRound.accept(sent);
            client.write(payload, Math.min(roundOf(payload), count - sent));
        }
        return Stopwatch.secondsSince(startNanos);
    }

    private static double writeThroughPipeline(BareClient client, byte[] payload, int count) throws Exception {
        CountDownLatch go = new CountDownLatch(1);
        CompletableFuture<Void> done = new CompletableFuture<>();
        Input source = intake -> {
            intake.connected();
            go.await();
            List<CompletableFuture<Void>> answers = new ArrayList<>();
            for (int sent = 0; sent < count; sent += roundOf(payload)) {
                answers.add(intake.submit(
                        Collections.nCopies(Math.min(roundOf(payload), count - sent), Message.of(payload))));
            }
            answers.forEach(CompletableFuture::join);
            done.complete(null);
        };
        try (Pipeline pipeline = start(
                "source: {}",
                client.output,
                Component.input("source", "", Type.block(), (config, context) -> source))) {
            await(pipeline::isReady);
            long startNanos = System.nanoTime();
            go.countDown();
            done.get(2, TimeUnit.MINUTES);
            return Stopwatch.secondsSince(startNanos);
        }
    }

    /** From the first message to the last. What it reads is what was just written, unless the source keeps nothing. */
    private double read(BareClient client, byte[] payload, int count) throws Exception {
        AtomicLong firstNanos = new AtomicLong();
        AtomicInteger received = new AtomicInteger();
        Consumer<byte[]> receiver = bytes -> {
            if (bytes.length == payload.length && received.getAndIncrement() == 0) {
                firstNanos.set(System.nanoTime());
            }
        };
        if (withWeir) {
            Pipeline pipeline = start(
                    client.input.orElseThrow(),
                    "sink: {}",
                    Component.output("sink", "", Type.block(), (config, context) -> sink(receiver)));
            client.connections.push(pipeline);
            await(pipeline::isReady);
        } else {
            client.startReading(receiver, count);
        }
        if (!kind.keepsBacklog) {
            // Only a little ahead, or the server would drop the reader.
            write(client, payload, count, sent -> await(() -> received.get() >= sent - 8 * roundOf(payload)));
        }
        await(() -> received.get() >= count);
        return Stopwatch.secondsSince(firstNanos.get());
    }

    private static Output sink(Consumer<byte[]> receiver) {
        return new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT).withBatching(BatchPolicy.withoutWaiting(1024, 0));
            }

            @Override
            public void write(List<Message> batch) {
                batch.forEach(message -> receiver.accept(message.bytes()));
            }
        };
    }

    private static Pipeline start(String input, String output, Component own) {
        return PipelineConfig.fromText("input: {" + input + "}\noutput: {" + output + "}")
                .component(own)
                .load()
                .start();
    }

    private static void await(BooleanSupplier condition) {
        for (long startNanos = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(500_000)) {
            if (Stopwatch.secondsSince(startNanos) > 120) {
                throw new IllegalStateException("Messages are missing, or the pipeline did not connect");
            }
        }
    }
}

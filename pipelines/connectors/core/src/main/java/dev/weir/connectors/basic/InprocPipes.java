package dev.weir.connectors.basic;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** The {@code inproc} input and output, which join pipelines of one process by a name. */
final class InprocPipes {
    static final Component INPUT = Component.input(
            "inproc",
            "Reads what the `inproc` outputs of this name write, in any pipeline of the process. Several inputs of one name share the messages. A message that the output refuses goes back to the pipeline that sent it.",
            Type.string(),
            (name, context) -> new Receiver(name));

    static final Component OUTPUT = Component.output(
            "inproc",
            "Hands messages to an `inproc` input of this name, and accepts them once that input's pipeline has written them.",
            Type.string(),
            (name, context) -> new Sender(name));

    /** It is static because the pipelines of a process share nothing else. */
    private static final Map<String, List<Intake>> RECEIVERS = new ConcurrentHashMap<>();

    private InprocPipes() {}

    private record Receiver(String name) implements Input {
        @Override
        public InputPolicy policy() {
            return InputPolicy.DEFAULT.withReplayedNacks(false);
        }

        @Override
        public void run(Intake intake) throws InterruptedException {
            RECEIVERS.merge(
                    name,
                    List.of(intake),
                    (old, own) -> Stream.concat(old.stream(), own.stream()).toList());
            try {
                intake.connected();
                new CountDownLatch(1).await();
            } finally {
                RECEIVERS.computeIfPresent(
                        name,
                        (unused, all) -> all.size() == 1
                                ? null
                                : all.stream()
                                        .filter(other -> !other.equals(intake))
                                        .toList());
            }
        }
    }

    private record Sender(String name) implements Output {
        private static final int MAX_IN_FLIGHT = 64;

        @Override
        public OutputPolicy policy() {
            return OutputPolicy.of(OutputPolicy.Order.KEPT).withMaxInFlight(MAX_IN_FLIGHT);
        }

        @Override
        public void connect() throws ConnectException {
            Intake unused = receiver();
        }

        @Override
        public void write(List<Message> batch) throws IOException, InterruptedException {
            Intake receiver = receiver();
            try {
                receiver.submit(batch).get();
            } catch (ExecutionException refused) {
                throw new IOException(requireNonNull(refused.getCause()).getMessage(), refused);
            } catch (InterruptedException interrupted) {
                if (receiver.isStopping()) {
                    throw new ConnectException("the inproc input '" + name + "' has stopped");
                }
                throw interrupted;
            }
        }

        private Intake receiver() throws ConnectException {
            List<Intake> all = RECEIVERS.get(name);
            if (all == null) {
                throw new ConnectException("no inproc input is named '" + name + "'");
            }
            return all.get(ThreadLocalRandom.current().nextInt(all.size()));
        }
    }
}

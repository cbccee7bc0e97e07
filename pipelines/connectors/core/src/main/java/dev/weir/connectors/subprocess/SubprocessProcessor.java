package dev.weir.connectors.subprocess;

import dev.weir.connectors.file.SizeLimit;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Sends each message to a program that keeps running, and takes its answer. */
final class SubprocessProcessor implements Processor {
    private static final Field<Framing> CODEC_SEND = Field.withDefault(
            "codec_send",
            Type.choice(Framing.class),
            "lines",
            "How messages are sent. With `lines`, each line of a message gets an answer, and those are joined.");
    private static final Field<Framing> CODEC_RECV =
            Field.withDefault("codec_recv", Type.choice(Framing.class), "lines", "How the program answers.");

    static final Component COMPONENT = Component.processor(
            "subprocess",
            "Sends each message to a program that keeps running, and replaces it with the answer. The program must answer each once, and flush. If it prints to its error output and gives no answer within a second, the message is flagged with that text. The program is then started again, since a late answer would pass for the next. So it is if it ends.",
            Type.block(ChildProcess.NAME, ChildProcess.ARGS, ChildProcess.MAX_BUFFER, CODEC_SEND, CODEC_RECV),
            SubprocessProcessor::new);

    private static final Duration WAIT_AFTER_ERROR = Duration.ofSeconds(1);

    /** A program may warn as it starts, and take long over that. */
    private static final Duration FIRST_WAIT_AFTER_ERROR = Duration.ofSeconds(5);

    private static final int MOST_UNREAD = 64;
    private static final int MOST_ERROR_CHARS = 8192;

    /** An answer, a line of error output, or else why the program is of no more use. */
    private record Event(@Nullable Message answer, String text, boolean isLast) {}

    private final Config config;
    private final Context context;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable Conversation current;

    private SubprocessProcessor(Config config, Context context) {
        this.config = config;
        this.context = context;
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<Message> results = new ArrayList<>(batch.size());
        lock.lockInterruptibly();
        try {
            for (Message message : batch) {
                try {
                    results.add(message.withBytes(answerTo(message.bytes())));
                } catch (IOException failure) {
                    results.add(message.withError(String.valueOf(failure.getMessage())));
                }
            }
        } catch (InterruptedException stopping) {
            // The answer may yet come, and would pass for that of the next message.
            close();
            throw stopping;
        } finally {
            lock.unlock();
        }
        return List.of(results);
    }

    private byte[] answerTo(byte[] message) throws IOException, InterruptedException {
        if (config.get(CODEC_SEND) != Framing.LINES) {
            return ask(message);
        }
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        int start = 0;
        for (int end = 0; end < message.length; end++) {
            if (message[end] == '\n') {
                joined.writeBytes(ask(Arrays.copyOfRange(message, start, end)));
                joined.write('\n');
                start = end + 1;
            }
        }
        if (start == 0 || start < message.length) {
            joined.writeBytes(ask(Arrays.copyOfRange(message, start, message.length)));
        }
        return joined.toByteArray();
    }

    private byte[] ask(byte[] request) throws IOException, InterruptedException {
        Conversation conversation = current;
        if (conversation == null || !conversation.isInStep()) {
            close();
            conversation = new Conversation();
            current = conversation;
        }
        return conversation.ask(request);
    }

    @Override
    public void close() {
        Optional.ofNullable(current).ifPresent(Conversation::end);
        current = null;
    }

    /** One run of the program. */
    private final class Conversation {
        private final ChildProcess child = ChildProcess.start(config);
        private final BlockingQueue<Event> events = new ArrayBlockingQueue<>(MOST_UNREAD);
        private final Thread errors;
        private final Thread answers;
        private boolean hasBegun;

        /** On an answer, which may yet come. */
        private boolean gaveUp;

        Conversation() throws IOException {
            errors = ChildProcess.follow(child.process().getErrorStream(), line -> {
                if (!events.offer(new Event(null, line, false))) {
                    context.logger().warn("{}", line);
                }
            });
            answers = ChildProcess.inBackground(this::readAnswers);
        }

        private void readAnswers() {
            try {
                String reason = "the program has ended";
                try {
                    config.get(CODEC_RECV)
                            .scan(
                                    child.process().getInputStream(),
                                    new SizeLimit(config.get(ChildProcess.MAX_BUFFER), "max_buffer"),
                                    answer -> events.put(new Event(answer, "", false)));
                } catch (IOException malformed) {
                    reason = "the program's answer cannot be read: " + context.describe(malformed);
                }
                child.close();
                errors.join(WAIT_AFTER_ERROR.toMillis());
                events.put(new Event(null, reason, true));
            } catch (InterruptedException ended) {
                Thread.currentThread().interrupt();
            }
        }

        /** An answer that nothing has asked for would pass for that of the next message. */
        boolean isInStep() {
            for (Event event = events.poll(); event != null; event = events.poll()) {
                context.logger()
                        .warn(
                                "{}",
                                event.answer() == null
                                        ? event.text()
                                        : "The program answered unasked, and is started again");
                if (event.isLast() || event.answer() != null) {
                    return false;
                }
            }
            return !gaveUp && child.process().isAlive();
        }

        byte[] ask(byte[] request) throws IOException, InterruptedException {
            try {
                config.get(CODEC_SEND).write(request, child.process().getOutputStream());
            } catch (IOException stoppedReading) {
                // What it printed last says why.
                child.close();
            }
            Event event = events.take();
            long endNanos = System.nanoTime() + (hasBegun ? WAIT_AFTER_ERROR : FIRST_WAIT_AFTER_ERROR).toNanos();
            hasBegun = true;
            StringJoiner printed = new StringJoiner("; ");
            for (; event != null; event = events.poll(endNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                if (event.answer() != null) {
                    if (printed.length() > 0) {
                        context.logger().warn("{}", printed);
                    }
                    return event.answer().bytes();
                }
                if (printed.length() < MOST_ERROR_CHARS) {
                    printed.add(event.text());
                }
                if (event.isLast() || System.nanoTime() - endNanos > 0) {
                    break;
                }
            }
            gaveUp = true;
            throw new IOException(printed.toString());
        }

        void end() {
            child.close();
            answers.interrupt();
        }
    }
}

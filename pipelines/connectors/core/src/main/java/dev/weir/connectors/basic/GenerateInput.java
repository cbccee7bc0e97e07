package dev.weir.connectors.basic;

import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Makes messages from a mapping. */
final class GenerateInput implements Input {
    private static final String EVERY = "@every ";
    private static final Field<Mapping> MAPPING = Field.required("mapping", Type.mapping(), "Makes each message.");
    private static final Field<Schedule> INTERVAL = Field.withDefault(
            "interval",
            Type.string().convert(GenerateInput::schedule),
            "1s",
            "The time between batches, or a cron expression such as `TZ=Europe/Paris 30 6 * * MON-FRI`, which may have seconds first and is in UTC by default. Empty means as fast as the pipeline takes them.");
    private static final Field<Integer> COUNT =
            Field.withDefault("count", Type.integer(0), "0", "End after this many messages; 0 means never.");
    private static final Field<Integer> BATCH_SIZE =
            Field.withDefault("batch_size", Type.integer(1), "1", "The messages in each batch.");

    static final Component COMPONENT = Component.input(
            "generate",
            "Makes messages from a mapping, the first at once and then at an interval, or at the times of a cron expression.",
            Type.block(MAPPING, INTERVAL, COUNT, BATCH_SIZE, InputPolicy.AUTO_REPLAY_NACKS),
            (config, context) -> new GenerateInput(config));

    private static final List<Message> NOTHING = List.of(Message.of(new byte[0]));

    private record Schedule(Duration interval, Optional<CronSchedule> cron) {}

    private final Config config;
    private long made;

    private GenerateInput(Config config) {
        this.config = config;
    }

    private static Schedule schedule(String text) {
        String duration = text.startsWith(EVERY) ? text.substring(EVERY.length()) : text;
        if (duration.startsWith("@") || duration.strip().contains(" ")) {
            return new Schedule(Duration.ZERO, Optional.of(CronSchedule.parse(text)));
        }
        return new Schedule(duration.isBlank() ? Duration.ZERO : Type.parseDuration(duration), Optional.empty());
    }

    /** A clock may be set during a sleep, so it is read again. */
    private static void sleepUntil(Instant due) throws InterruptedException {
        for (Instant now = Instant.now(); now.isBefore(due); now = Instant.now()) {
            Thread.sleep(Math.min(10_000, now.until(due, ChronoUnit.MILLIS) + 1));
        }
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT
                .withEnd(config.get(COUNT) > 0)
                .withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    public void run(Intake intake) throws InterruptedException {
        intake.connected();
        long limit = config.get(COUNT) == 0 ? Long.MAX_VALUE : config.get(COUNT);
        long intervalNanos = config.get(INTERVAL).interval().toNanos();
        Optional<CronSchedule> cron = config.get(INTERVAL).cron();
        for (long dueNanos = System.nanoTime(); made < limit && !intake.isStopping(); ) {
            TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
            if (cron.isPresent()) {
                sleepUntil(cron.get().after(Instant.now()));
            }
            List<Message> batch = nextBatch((int) Math.min(config.get(BATCH_SIZE), limit - made));
            if (!batch.isEmpty()) {
                intake.submit(batch);
            }
            // After a stall it goes on at its rate, without a burst to catch up.
            dueNanos += Math.max(intervalNanos, System.nanoTime() - dueNanos);
        }
    }

    private List<Message> nextBatch(int size) {
        List<Message> batch = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            MappingResult result = config.get(MAPPING).map(NOTHING, 0);
            if (!result.isDeleted()) {
                batch.add(NOTHING.get(0).withResult(result));
            }
        }
        made += batch.size();
        return batch;
    }
}

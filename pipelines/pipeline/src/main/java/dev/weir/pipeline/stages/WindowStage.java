package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.BufferingStage;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FlushTrigger;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.SourceRecords;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.Timers;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers messages into windows of time, and passes each on as a batch when the clock has passed its end. Records are
 * acknowledged when all their windows are written. None is dropped for being late: after a crash, all are.
 */
public final class WindowStage implements Stage, BufferingStage {
    /** What a message takes for each further window that it is in. */
    private static final int ENTRY_BYTES = 80;

    /** A clock may be set while a timer runs. */
    private static final long LONGEST_SLEEP_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Inputs that start together do not open their partitions at the same instant. */
    private static final long END_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private static final class Window {
        final long endNanos;
        final List<BatcherEntry> entries = new ArrayList<>();

        /** For one that is being filled from a backlog: when it is complete, by {@link #restNanos}. */
        long quietAtNanos;

        Window(long endNanos) {
            this.endNanos = endNanos;
        }
    }

    private final StageScheduler scheduler;
    private final ComponentScope scope;
    private final WindowPolicy policy;

    private final Stage next;
    private final long phaseNanos;
    private final int layout;
    private final StageScheduler.Task review;
    private final NavigableMap<Long, Window> byEnd = new TreeMap<>();

    /** Those of them that are past their time and still being filled, the longest untouched first. */
    private final Set<Window> late = new LinkedHashSet<>();

    /** The others, which the clock closes. */
    private final NavigableMap<Long, Window> timely = new TreeMap<>();

    private Timers.@Nullable Timer wakeUp;
    private Timers.@Nullable Timer lastCall;
    private long entries;
    private int inFlight;
    private long restedNanos;
    private long restingSinceNanos;
    private boolean explainedBudget;

    public WindowStage(StageScheduler scheduler, ComponentScope scope, WindowPolicy policy, Stage next) {
        this.scheduler = scheduler;
        this.scope = scope;
        this.policy = policy;

        this.next = next;
        this.phaseNanos = policy.phaseNanos();
        this.layout = policy.layout();
        this.review = scheduler.task(this::review);
        this.restingSinceNanos = scheduler.timers().nowNanos();
        scheduler.register(this);
    }

    @Override
    public void accept(KeyedBatch keyed) {
        if (lastCall != null) {
            lastCall.cancel();
            lastCall = null;
        }
        SplitBatch whole = new SplitBatch(keyed);
        for (int index = 0; index < keyed.messages().size(); index++) {
            BitSet one = new BitSet();
            one.set(index);
            add(whole.part(one), keyed.messages(), index);
        }
        whole.release();
        review.request();
    }

    /** A message that has failed goes on by itself, since it would keep a whole window from being written. */
    private void add(KeyedBatch alone, List<Message> batch, int index) {
        Message message = batch.get(index);
        if (message.hasUncheckedError()) {
            alone.sources().bypassWindows();
            next.accept(alone);
            return;
        }
        long time;
        try {
            time = policy.timestampOf(batch, index);
        } catch (RuntimeException e) {
            alone.sources().bypassWindows();
            next.accept(alone.withMessages(List.of(message.withError("timestamp_mapping: " + e.getMessage()))));
            return;
        }
        boolean isBacklog = time < nowNanos() - policy.quiet().toNanos();
        long step = policy.step().toNanos();
        long untilEnd = Math.floorMod(phaseNanos - Math.floorMod(time, step), step);
        int windows = Math.toIntExact((policy.size().toNanos() - 1 - untilEnd) / step + 1);
        long firstEnd = time + untilEnd;
        long writtenBefore = alone.sources().windowsWrittenBeforeNanos(layout);
        while (windows > 0 && firstEnd < writtenBefore) {
            firstEnd += step;
            windows--;
        }
        if (windows == 0) {
            alone.acks().settled();
        }
        BatcherEntry.Siblings siblings = windows == 1 ? null : new BatcherEntry.Siblings(windows);
        for (int i = 0; i < windows; i++) {
            BatcherEntry entry = new BatcherEntry(alone, 0, siblings);
            entry.bytes = i == 0 ? 0 : ENTRY_BYTES;
            scheduler.budget().add(entry.bytes);
            count(entry, firstEnd + i * step, 1);
            put(firstEnd + i * step, entry, isBacklog);
        }
    }

    private void count(BatcherEntry entry, long endNanos, int change) {
        if (policy.slides()) {
            entry.keyed.sources().inWindow(layout, endNanos, change);
        }
    }

    private void put(long endNanos, BatcherEntry entry, boolean isBacklog) {
        Window window = byEnd.computeIfAbsent(endNanos, Window::new);
        window.entries.add(entry);
        entries++;
        if (nanosUntilDue(window) <= 0 && !timely.containsKey(endNanos)) {
            awaitQuiet(window);
        } else if (!late.contains(window)) {
            timely.put(endNanos, window);
            window.quietAtNanos = isBacklog ? restNanos() + policy.quiet().toNanos() : window.quietAtNanos;
        }
    }

    private void awaitQuiet(Window window) {
        window.quietAtNanos = restNanos() + policy.quiet().toNanos();
        timely.remove(window.endNanos);
        late.remove(window);
        late.add(window);
    }

    @Override
    public void flush(FlushTrigger why) {
        if (why == FlushTrigger.DRAIN) {
            // Half a window now and the rest from the next reader would be two wrong results.
            removeIf(
                    sources -> sources.isRevoked() && (!policy.slides() || sources.storesWindows()),
                    SourceRecords::leave);
        } else if (why == FlushTrigger.BUDGET && inFlight == 0) {
            for (long kept = entries * 3 / 4; entries > kept; ) {
                Window oldest = requireNonNull(byEnd.firstEntry()).getValue();
                if (!explainedBudget) {
                    explainedBudget = true;
                    scope.log()
                            .warn(
                                    "A window was written early, because the pipeline's budget of {} bytes was full. Any further records of it make a second batch. For whole windows raise pipeline.max_bytes. Further cases are only counted, in batch_created with mechanism=budget.",
                                    scheduler.budget().limit());
                }
                send(oldest, FlushTrigger.BUDGET);
            }
        }
    }

    @Override
    public void inputsEnded() {
        if (lastCall == null && !byEnd.isEmpty()) {
            lastCall = scheduler.timers().after(END_GRACE_NANOS, () -> {
                lastCall = null;
                List.copyOf(byEnd.values()).forEach(window -> send(window, FlushTrigger.DRAIN));
            });
        }
    }

    @Override
    public void purge() {
        removeIf(SourceRecords::isCancelled, SourceRecords::forfeit);
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.ofNullable(byEnd.lastEntry()).map(last -> "the window that ends at " + textOf(last.getKey()));
    }

    private void review() {
        if (wakeUp != null) {
            wakeUp.cancel();
            wakeUp = null;
        }
        List<Window> due = new ArrayList<>();
        for (Window ended : timely.values().stream()
                .takeWhile(window -> nanosUntilDue(window) <= 0)
                .toList()) {
            if (ended.quietAtNanos > restNanos()) {
                awaitQuiet(ended);
            } else {
                due.add(ended);
            }
        }
        late.stream().takeWhile(window -> window.quietAtNanos <= restNanos()).forEach(due::add);
        due.sort(Comparator.comparingLong(window -> window.endNanos));
        due.forEach(window -> send(window, FlushTrigger.PERIOD));

        long sleepNanos = LONGEST_SLEEP_NANOS;
        if (!timely.isEmpty()) {
            sleepNanos = Math.min(sleepNanos, nanosUntilDue(timely.firstEntry().getValue()));
        }
        if (!late.isEmpty() && inFlight == 0) {
            sleepNanos = Math.min(sleepNanos, late.iterator().next().quietAtNanos - restNanos());
        }
        if (!byEnd.isEmpty()) {
            wakeUp = scheduler.timers().after(Math.max(1, sleepNanos), review::request);
        }
    }

    private long nanosUntilDue(Window window) {
        long dueNanos = window.endNanos + policy.allowedLateness().toNanos();
        return Math.max(0, dueNanos) - nowNanos();
    }

    private long nowNanos() {
        return WindowPolicy.nanosOf(scheduler.clock().instant());
    }

    /** A clock that stands still while windows are being written, when the inputs may be held up and not quiet. */
    private long restNanos() {
        return restedNanos + (inFlight == 0 ? scheduler.timers().nowNanos() - restingSinceNanos : 0);
    }

    private void send(Window window, FlushTrigger why) {
        forget(window);
        entries -= window.entries.size();
        scope.countBatch(why);
        restedNanos = restNanos();
        inFlight++;
        Batcher.countWriting(window.entries, 1);
        String end = textOf(window.endNanos);
        List<Message> messages = window.entries.stream()
                .map(entry -> entry.message().withMetadata("window_end_timestamp", end))
                .toList();
        Written written = new Written(window);
        next.accept(new KeyedBatch(written, this, messages, true, written, null));
    }

    private void settled(Window window, boolean forfeited) {
        if (--inFlight == 0) {
            restingSinceNanos = scheduler.timers().nowNanos();
        }
        for (BatcherEntry entry : window.entries) {
            if (!forfeited) {
                count(entry, window.endNanos, -1);
                settle(entry);
            } else if (entry.keyed.sources().isCancelled()) {
                entry.keyed.sources().forfeit();
                settle(entry);
            } else {
                put(window.endNanos, entry, false);
            }
        }
        Batcher.countWriting(window.entries, -1);
        review.request();
    }

    private void removeIf(Predicate<SourceRecords> test, Consumer<SourceRecords> giveUp) {
        List<BatcherEntry> removed = new ArrayList<>();
        for (Window window : List.copyOf(byEnd.values())) {
            window.entries.removeIf(entry -> test.test(entry.keyed.sources()) && removed.add(entry));
            if (window.entries.isEmpty()) {
                forget(window);
            }
        }
        entries -= removed.size();
        for (BatcherEntry entry : removed) {
            giveUp.accept(entry.keyed.sources());
            settle(entry);
        }
    }

    private void settle(BatcherEntry entry) {
        scheduler.budget().add(-entry.bytes);
        entry.settle();
    }

    private void forget(Window window) {
        byEnd.remove(window.endNanos);
        timely.remove(window.endNanos);
        late.remove(window);
    }

    /** As Go writes RFC 3339, with no zeros at the end of a fraction. */
    private static String textOf(long nanos) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                Instant.ofEpochSecond(0, nanos).atOffset(ZoneOffset.UTC));
    }

    /** A window may be split into as many batches as it has records, so what each of those asks is answered at once. */
    private final class Written extends JoinedBatch {
        private final boolean isReplayed = super.isReplayed();
        private final boolean holdsFailures = super.holdsFailures();
        private long cancellations = -1;
        private boolean isCancelled;

        Written(Window window) {
            super(window.entries, forfeited -> WindowStage.this.settled(window, forfeited));
        }

        @Override
        public boolean isCancelled() {
            if (cancellations != scheduler.cancellations()) {
                cancellations = scheduler.cancellations();
                isCancelled = super.isCancelled();
            }
            return isCancelled;
        }

        @Override
        public boolean isReplayed() {
            return isReplayed;
        }

        @Override
        public boolean holdsFailures() {
            return holdsFailures;
        }

        @Override
        public boolean keepsInputOrder() {
            return false;
        }

        @Override
        public void orderedBy(Object key) {}
    }
}

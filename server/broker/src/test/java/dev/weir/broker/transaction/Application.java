package dev.weir.broker.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.transaction.TransactionDecision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.protocol.Errors;

/**
 * Runs transactions one after another, as a real client would: it sends again what was lost or put off, and starts a
 * new instance after any other error. Each transaction writes twice to some partitions, and sends its own number as
 * the offset of this application's partition.
 */
final class Application {
    private static final Set<Errors> RETRIED =
            Set.of(Errors.CONCURRENT_TRANSACTIONS, Errors.COORDINATOR_NOT_AVAILABLE, Errors.NOT_ENOUGH_REPLICAS);

    final List<Attempt> attempts = new ArrayList<>();
    /** Each error after which a new instance was started. */
    final List<Errors> failures = new ArrayList<>();

    private final TransactionRig rig;
    private final int index;
    private final SimProducer producer;
    private final Random random;
    private final Queue<Supplier<List<Sent<?>>>> plan = new ArrayDeque<>();
    private List<Sent<?>> inFlight = List.of();

    Application(TransactionRig rig, int index, boolean version2, long seed) {
        this.rig = rig;
        this.index = index;
        producer = new SimProducer(rig, "application-" + index, version2);
        random = new Random(seed);
        startAnew();
    }

    /** What the old instance had in flight goes on without it. */
    void startAnew() {
        inFlight = List.of();
        plan.clear();
        plan.add(() -> List.of(producer.initialise()));
    }

    void reconnect() {
        inFlight.forEach(Sent::again);
    }

    long finished() {
        return attempts.stream().filter(attempt -> attempt.confirmed).count();
    }

    /** Sends the next requests, if the last ones have been answered. */
    void act() {
        if (!inFlight.stream().allMatch(Sent::isAnswered)) {
            return;
        }
        Errors error = inFlight.stream()
                .map(Sent::error)
                .filter(each -> each != Errors.NONE)
                .findFirst()
                .orElse(Errors.NONE);
        if (RETRIED.contains(error)) {
            reconnect();
            return;
        }
        if (error != Errors.NONE) {
            failures.add(error);
            startAnew();
        }
        if (plan.isEmpty()) {
            planTransaction();
        }
        inFlight = plan.remove().get();
    }

    private void planTransaction() {
        List<Integer> partitions = new ArrayList<>(List.of(0, 1, 2, 3));
        Collections.shuffle(partitions, random);
        Attempt attempt = new Attempt(attempts.size(), partitions.subList(0, 2 + random.nextInt(3)));
        attempts.add(attempt);
        TransactionDecision decision = TransactionDecision.of(random.nextInt(4) > 0);
        if (!producer.version2) {
            plan.add(() -> List.of(producer.addPartitions(attempt.partitions), producer.addGroup()));
        }
        plan.add(() -> valuesOf(attempt).stream()
                .<Sent<?>>map(value -> producer.produce(attempt.partitions, value))
                .toList());
        plan.add(() -> List.of(producer.sendOffset(index, attempt.number)));
        plan.add(() -> {
            attempt.asked = decision;
            return List.of(producer.end(decision));
        });
        plan.add(() -> {
            attempt.confirmed = true;
            return List.of();
        });
    }

    private List<String> valuesOf(Attempt attempt) {
        return List.of(index + "/" + attempt.number + "/first", index + "/" + attempt.number + "/second");
    }

    /** Call it once no transaction can be open. */
    void checkOutcomes() {
        List<List<String>> logs = IntStream.range(0, TransactionRig.PARTITIONS)
                .mapToObj(partition -> rig.committedValues(partition).stream()
                        .filter(value -> value.startsWith(index + "/"))
                        .toList())
                .toList();
        List<Attempt> committed = attempts.stream()
                .filter(attempt -> attempt.asked == TransactionDecision.COMMIT)
                .filter(attempt ->
                        attempt.confirmed || logs.get(attempt.partitions.get(0)).containsAll(valuesOf(attempt)))
                .toList();
        for (int each = 0; each < logs.size(); each++) {
            int partition = each;
            assertThat(logs.get(partition))
                    .as("partition %d", partition)
                    .isEqualTo(committed.stream()
                            .filter(attempt -> attempt.partitions.contains(partition))
                            .flatMap(attempt -> valuesOf(attempt).stream())
                            .toList());
        }
        assertThat(rig.stableOffset(index))
                .isEqualTo(Integer.toString(committed.isEmpty() ? -1 : committed.get(committed.size() - 1).number));
    }

    static final class Attempt {
        final int number;
        final List<Integer> partitions;
        TransactionDecision asked;
        boolean confirmed;

        Attempt(int number, List<Integer> partitions) {
            this.number = number;
            this.partitions = partitions;
        }
    }
}

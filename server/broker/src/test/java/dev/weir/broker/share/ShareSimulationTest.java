package dev.weir.broker.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.share.ShareConnection.Delivery;
import dev.weir.broker.share.ShareConnection.Outcome;
import dev.weir.log.share.DeliveryOutcome;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.protocol.Errors;

/**
 * Seeded schedules of appends, deletes, fetches, acknowledgements, lost replies and power losses. No record is lost, none comes
 * after it was finished or deleted, none has two holders, and no fetch stays parked while a record is free.
 */
class ShareSimulationTest {
    private static final int PARTITIONS = 3;
    private static final int LOCK_MILLIS = 1000;
    private static final int DELIVERY_LIMIT = 25;

    private final Map<Place, String> written = new HashMap<>();
    private final Set<Place> finished = new HashSet<>();
    private final Set<Place> perhapsFinished = new HashSet<>();
    private final long[] starts = new long[PARTITIONS];
    private List<Member> members;
    private ShareRig rig;
    private Random random;

    private record Place(int partition, long offset) {}

    @Property(tries = 30, shrinking = ShrinkingMode.OFF)
    void everyRecordIsFinishedOnce(@ForAll long seed) throws IOException {
        new ShareSimulationTest().run(seed);
    }

    private void run(long seed) throws IOException {
        rig = new ShareRig(seed, PARTITIONS);
        random = rig.simulation.random();
        rig.set("share.record.lock.duration.ms", LOCK_MILLIS);
        rig.set("share.delivery.count.limit", DELIVERY_LIMIT);
        members = Stream.generate(Member::new).limit(4).toList();
        for (int step = 0; step < 3000; step++) {
            act(random.nextInt(1000), members.get(random.nextInt(members.size())), random.nextInt(PARTITIONS));
        }
        for (int round = 0;
                IntStream.range(0, PARTITIONS)
                        .anyMatch(partition -> rig.describe(partition).unfinished() > 0);
                round++) {
            assertThat(round).as("rounds until all is finished").isLessThan(2000);
            members.forEach(member -> member.poll(true));
            rig.simulation.advance(100);
        }
        assertThat(written.keySet())
                .allMatch(place -> perhapsFinished.contains(place)
                        || place.offset() < rig.log(place.partition()).startOffset()
                        || rig.state(place.partition()).total(DeliveryOutcome.EXHAUSTED) > 0);
        members.forEach(member -> member.connection.close());
        rig.assertNothingIsHeld();
    }

    private void act(int choice, Member member, int partition) throws IOException {
        if (choice < 40) {
            String[] values = Stream.generate(() -> random.nextInt() + "x".repeat(random.nextInt(100)))
                    .limit(1 + random.nextInt(5))
                    .toArray(String[]::new);
            rig.send(
                    partition,
                    result -> IntStream.range(0, values.length)
                            .forEach(i -> written.put(new Place(partition, result.baseOffset() + i), values[i])),
                    values);
        } else if (choice < 43) {
            long offset = random.nextLong(rig.log(partition).endOffset() + 1);
            rig.delete(partition, offset, () -> starts[partition] = Math.max(starts[partition], offset));
        } else if (choice < 48) {
            member.connection.close();
            member.connect();
        } else if (choice < 50) {
            rig.losePower();
            members.forEach(Member::connect);
        } else if (choice < 60) {
            rig.simulation.skip(random.nextInt(LOCK_MILLIS / 2));
        } else if (choice < 80) {
            rig.simulation.advance(0);
            members.forEach(Member::assertNoWakeUpWasMissed);
        } else if (choice < 250) {
            member.poll(false);
        } else {
            rig.simulation.step();
        }
    }

    private final class Member {
        /** Each with a time before which its lock cannot have run out. */
        private final Map<Place, Long> held = new HashMap<>();

        private ShareConnection connection;
        private List<Outcome> sent;
        private ShareFetchRequestData request;
        private Set<Place> finishedWhenAsked;
        private long[] startsWhenAsked;
        private long askedMillis;

        Member() {
            connect();
        }

        void connect() {
            connection = new ShareConnection(rig, random.nextInt(2));
            request = null;
            held.clear();
        }

        void poll(boolean acceptsAll) {
            if (connection.isWaiting()) {
                return;
            } else if (request != null) {
                takeResponse();
            }
            boolean renews = !acceptsAll && request != null && random.nextInt(5) == 0;
            sent = held.keySet().stream()
                    .sorted(Comparator.comparingInt(Place::partition).thenComparingLong(Place::offset))
                    .filter(place -> acceptsAll || random.nextInt(4) > 0)
                    .map(place -> new Outcome(
                            place.partition(),
                            place.offset(),
                            acceptsAll ? Acknowledgements.ACCEPT : (byte) (1 + random.nextInt(renews ? 4 : 3))))
                    .toList();
            sent.stream()
                    .filter(outcome -> outcome.type() != Acknowledgements.RENEW)
                    .forEach(outcome -> held.remove(placeOf(outcome)));
            finishing().forEach(outcome -> perhapsFinished.add(placeOf(outcome)));
            request = connection.request(renews ? 0 : 1 + random.nextInt(8), sent);
            if (!renews) {
                request.setMaxWaitMs(random.nextInt(3) * 300)
                        .setShareAcquireMode((byte) random.nextInt(2))
                        .setMaxBytes(random.nextBoolean() ? 100_000 : 1 + random.nextInt(1000))
                        .setMinBytes(random.nextInt(5) == 0 ? random.nextInt(1000) : 1);
            }
            finishedWhenAsked = Set.copyOf(finished);
            startsWhenAsked = starts.clone();
            askedMillis = rig.simulation.elapsedMillis();
            connection.start(request);
        }

        private Stream<Outcome> finishing() {
            return sent.stream()
                    .filter(outcome ->
                            outcome.type() == Acknowledgements.ACCEPT || outcome.type() == Acknowledgements.REJECT);
        }

        private static Place placeOf(Outcome outcome) {
            return new Place(outcome.partition(), outcome.offset());
        }

        private void takeResponse() {
            assertThat(connection.error()).isEqualTo(Errors.NONE);
            finishing().forEach(outcome -> {
                if (connection.acknowledgeError(outcome.partition()) == Errors.NONE) {
                    finished.add(placeOf(outcome));
                } else if (!finished.contains(placeOf(outcome))) {
                    assertThat(connection.acknowledgeError(outcome.partition()))
                            .isIn(Errors.INVALID_RECORD_STATE, Errors.INVALID_REQUEST);
                }
            });
            List<Delivery> deliveries = connection.deliveries();
            assertThat(request.shareAcquireMode() == 0 || deliveries.size() <= request.maxRecords())
                    .isTrue();
            long now = rig.simulation.elapsedMillis();
            for (Delivery delivery : deliveries) {
                Place place = new Place(delivery.partition(), delivery.offset());
                assertThat(finishedWhenAsked).doesNotContain(place);
                assertThat(place.offset()).isGreaterThanOrEqualTo(startsWhenAsked[place.partition()]);
                // A write that was not acknowledged before a power loss may be there all the same.
                assertThat(delivery.value()).isNotNull().isEqualTo(written.getOrDefault(place, delivery.value()));
                assertThat(delivery.count()).isBetween(1, DELIVERY_LIMIT);
                assertThat(members)
                        .as("holders of %s", place)
                        .noneMatch(other -> other.held.getOrDefault(place, 0L) > now);
                held.put(place, askedMillis + LOCK_MILLIS);
            }
        }

        void assertNoWakeUpWasMissed() {
            for (int partition = 0;
                    connection.isWaiting() && request.minBytes() == 1 && partition < PARTITIONS;
                    partition++) {
                assertThat(rig.describe(partition).unfinished())
                        .as("unfinished records beside a parked fetch")
                        .isLessThanOrEqualTo(rig.locked(partition));
            }
        }
    }
}

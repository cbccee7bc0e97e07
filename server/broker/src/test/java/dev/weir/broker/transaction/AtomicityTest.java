package dev.weir.broker.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionParticipants;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever fails, a transaction's records and offsets appear together or not at all, a confirmed commit is among
 * those that appear, and nothing holds readers back for ever.
 */
class AtomicityTest {

    @ParameterizedTest(name = "version 2: {0}, client survives: {1}")
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void powerIsLostAtEveryStepInTurn(boolean version2, boolean clientSurvives) {
        int step = 0;
        for (boolean reachedTheEnd = false; !reachedTheEnd; step++) {
            TransactionRig rig = new TransactionRig(1);
            Application application = new Application(rig, 0, version2, 1);
            for (int taken = 0; taken < step; taken++) {
                application.act();
                rig.sim.step();
            }
            reachedTheEnd = application.finished() == 2;

            rig.restartAfterPowerLoss();
            if (clientSurvives) {
                application.reconnect();
                runUntilEachHasFinished(3, rig, List.of(application));
                assertThat(application.failures).as("after step %d", step).isEmpty();
            }
            checkOnceQuiet(rig, List.of(application));
        }
        assertThat(step).isGreaterThan(50);
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("simulation.seeds", 40));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void messagesAreLateLostAndRepeatedWhileClientsAndPowerFail(long seed) {
        TransactionRig rig = new TransactionRig(seed);
        Random random = rig.sim.random();
        rig.markerSender = real -> unreliable(real, rig);
        rig.enroller = real -> (enrolment, done) -> real.enrol(enrolment, enrolled -> {
            // The write that follows may then find its transaction over, or the next one begun.
            rig.later(random.nextInt(10) == 0 ? random.nextInt(3000) : 0, () -> done.accept(enrolled));
        });
        List<Application> applications = IntStream.range(0, TransactionRig.PARTITIONS)
                .mapToObj(index -> new Application(rig, index, index % 2 == 0, random.nextLong()))
                .toList();
        for (int step = 0; step < 8000; step++) {
            Application application = applications.get(random.nextInt(applications.size()));
            application.act();
            int fault = random.nextInt(4000);
            if (fault < 3) {
                rig.restartAfterPowerLoss();
                applications.forEach(Application::reconnect);
            } else if (fault < 15) {
                application.startAnew();
            } else if (fault < 17) {
                rig.sim.skip(SimProducer.TIMEOUT_MILLIS);
            } else {
                rig.sim.skip(rig.sim.step() ? 1 : 50);
            }
        }
        rig.markerSender = UnaryOperator.identity();
        runUntilEachHasFinished(
                applications.stream().mapToLong(Application::finished).max().orElseThrow() + 1, rig, applications);
        checkOnceQuiet(rig, applications);
    }

    private static MarkerSender unreliable(MarkerSender real, TransactionRig rig) {
        Random random = rig.sim.random();
        return (marker, participants, done) -> {
            switch (random.nextInt(12)) {
                case 0 -> done.accept(false);
                case 1 ->
                    real.deliver(
                            marker,
                            TransactionParticipants.ofPartitions(
                                    participants.partitions().stream().limit(1).toList()),
                            unused -> done.accept(false));
                case 2 -> rig.later(random.nextInt(300), () -> real.deliver(marker, participants, done));
                default -> real.deliver(marker, participants, done);
            }
            rig.later(random.nextInt(1000), () -> real.deliver(marker, participants, unused -> {}));
        };
    }

    private static void runUntilEachHasFinished(long count, TransactionRig rig, List<Application> applications) {
        for (int step = 0; applications.stream().anyMatch(each -> each.finished() < count); step++) {
            assertThat(step).as("steps without finishing").isLessThan(200_000);
            applications.stream().filter(each -> each.finished() < count).forEach(Application::act);
            rig.sim.skip(rig.sim.step() ? 1 : 50);
        }
    }

    private static void checkOnceQuiet(TransactionRig rig, List<Application> applications) {
        rig.sim.advance(2 * SimProducer.TIMEOUT_MILLIS);
        for (int partition = 0; partition < TransactionRig.PARTITIONS; partition++) {
            assertThat(rig.log(partition).lastStableOffset())
                    .isEqualTo(rig.log(partition).endOffset());
        }
        applications.forEach(Application::checkOutcomes);
    }
}

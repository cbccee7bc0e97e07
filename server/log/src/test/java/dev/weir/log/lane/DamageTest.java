package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.NewerFormatException;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A torn tail is dropped. Any other damage is named, and in a journal or checkpoint stops the lane and changes no file. */
class DamageTest {
    private LaneRig rig;

    @BeforeEach
    void createTopic() throws IOException {
        rig = LaneRig.withPartitions(2, LaneRig.SMALL_SEGMENTS);
    }

    private record Place(Path file, int position) {}

    private Place find(String suffix, String text) {
        for (Map.Entry<Path, ByteBuffer> file : rig.disk.contents().entrySet()) {
            int position = new String(file.getValue().array(), StandardCharsets.ISO_8859_1).indexOf(text);
            if (file.getKey().toString().endsWith(suffix) && position >= 0) {
                return new Place(file.getKey(), position);
            }
        }
        throw new AssertionError(text + " is in no " + suffix + " file");
    }

    private void assertRefusesToOpen(Class<? extends IOException> type, String... words) {
        rig.kill();
        Map<Path, ByteBuffer> before = rig.disk.contents();
        assertThatThrownBy(rig::open).isInstanceOf(type).hasMessageContainingAll(words);
        assertThat(rig.disk.contents()).isEqualTo(before);
    }

    private List<String> values() throws IOException {
        return rig.readAll(rig.partition(0)).stream().map(Batches.Stored::value).toList();
    }

    @Test
    void aFlippedBitInASyncedEntryIsDamageAndNotATail() {
        rig.append(0, Batches.of("first"));
        rig.append(0, Batches.of("second"));
        Place place = find(".journal", "first");
        rig.disk.flipBit(place.file(), place.position());

        assertRefusesToOpen(DamagedFileException.class, place.file() + " is damaged at byte", "entry 3");
    }

    @Test
    void aFlippedBitInTheLastEntryIsDamage() {
        rig.append(0, Batches.of("last"));
        Place place = find(".journal", "last");
        rig.disk.flipBit(place.file(), place.position());

        assertRefusesToOpen(DamagedFileException.class, place.file().toString());
    }

    @Test
    void noSingleFlippedBitInTheJournalLosesARecordInSilence() throws IOException {
        int refused = 0;
        for (int file = 0; file < 2; file++) {
            for (int position = 0; position < 1000; position += 3) {
                createTopic();
                IntStream.range(0, 5).forEach(i -> rig.append(0, Batches.of("value" + i)));
                rig.await(done -> rig.lane.close(() -> done.accept(true)));
                Path path = rig.disk.files(".journal").get(file);
                if (position < rig.disk.sizeOf(path)) {
                    rig.disk.flipBit(path, position);
                }
                try {
                    rig.open();
                    assertThat(values())
                            .as("after a flip at %d of %s", position, path)
                            .hasSize(5);
                } catch (DamagedFileException expected) {
                    assertThat(expected).hasMessageContaining(".journal");
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(200);
    }

    @Test
    void anEntryBehindATornOneNeverComesBack() throws IOException {
        rig.append(0, Batches.of("kept"));
        rig.onLoop(() -> {
            rig.lane.append(LaneRig.request(0, Batches.of("torn"), true), result -> {});
            rig.lane.append(LaneRig.request(0, Batches.of("stale"), true), result -> {});
        });
        rig.simulation.settle();
        Place torn = find(".journal", "torn");
        rig.kill();
        rig.disk.flipBit(torn.file(), torn.position());
        rig.open();
        assertThat(values()).containsExactly("kept");

        // Even if the torn entry were to heal, the new term has superseded it.
        rig.disk.flipBit(torn.file(), torn.position());
        rig.append(0, Batches.of("next"));
        rig.restartAfterPowerLoss();
        assertThat(values()).containsExactly("kept", "next");
    }

    @Test
    void aDamagedCheckpointIsNamed() {
        rig.fill(0, 150);
        Path checkpoint = rig.disk.files(".checkpoint").get(0);
        rig.disk.flipBit(checkpoint, 40);
        rig.disk.remove(rig.disk.files(".checkpoint.copy").get(0));

        assertRefusesToOpen(DamagedFileException.class, checkpoint.toString(), "checksum");
    }

    @ParameterizedTest
    @ValueSource(strings = {".checkpoint", ".checkpoint.copy"})
    void aCheckpointAndItsCopyMendEachOther(String suffix) throws IOException {
        rig.fill(0, 300);
        rig.kill();
        Path file = rig.disk.files(suffix).get(0);
        ByteBuffer sound = rig.disk.readAll(file);
        rig.disk.cut(file, 30);
        rig.open();
        rig.simulation.advance(61_000);

        assertThat(values()).hasSize(300);
        assertThat(rig.disk.readAll(file)).isEqualTo(sound);
        assertThat(rig.lane.replica().stored.storage.damage().repaired(DamageCounts.Subject.CHECKPOINT))
                .isEqualTo(1);
    }

    @Test
    void aLostCheckpointIsNotTakenForAnEmptyLane() {
        rig.fill(0, 300);
        rig.disk.files(".checkpoint").forEach(rig.disk::deleteIfExists);
        rig.disk.files(".checkpoint.copy").forEach(rig.disk::deleteIfExists);

        assertRefusesToOpen(DamagedFileException.class, "entry 1 had been synced");
    }

    @Test
    void aLostJournalIsNotTakenForANewLane() {
        rig.fill(0, 12);
        assertThat(rig.disk.files(".checkpoint")).isEmpty();
        rig.disk.files(".journal").forEach(rig.disk::deleteIfExists);

        assertRefusesToOpen(DamagedFileException.class, "its journal is missing");
    }

    @Test
    void aMissingSegmentIsNamedAndStopsOnlyTheReadsThatNeedIt() throws IOException {
        rig.fill(0, 150);
        rig.fill(1, 3);
        Path segment = rig.disk.files("-0-0-0.log").get(0);
        long following = rig.partition(0).segments().get(1).baseOffset();
        rig.kill();
        rig.disk.remove(segment);
        rig.open();
        rig.simulation.advance(1000);

        assertThat(rig.lane.replica().damage().finding()).contains(segment.toString(), "missing");
        assertThatThrownBy(this::values).hasMessageContainingAll(segment.toString(), "missing");
        assertThat(rig.readAll(rig.partition(1))).hasSize(3);
        rig.fill(0, 150);

        assertThat(rig.advanceStart(0, following)).isEqualTo(ProposalOutcome.APPLIED);
        rig.simulation.advance(1000);
        assertThat(values()).hasSize(300 - (int) following);
        assertThat(rig.lane.replica().damage()).isNull();
    }

    @Test
    void aCheckpointThatIsDamagedWhileTheLaneRunsIsWrittenAgain() throws IOException {
        rig.fill(0, 150);
        rig.<ProposalOutcome>await(done -> rig.lane.write(LaneRig.put("key", "value"), done));
        rig.<Boolean>await(rig.lane.replica()::checkpoint);
        // The first is found by a merge, and the second by the scrubber.
        for (Runnable finder : List.<Runnable>of(() -> rig.fill(1, 400), () -> rig.simulation.advance(60_000))) {
            // Every file, since a power loss may bring back an old one that nothing reads.
            rig.disk.files(".checkpoint").forEach(file -> rig.disk.flipBit(file, 30));
            rig.disk.files(".checkpoint.copy").forEach(file -> rig.disk.flipBit(file, 30));
            DamageCounts counts = rig.lane.replica().stored.storage.damage();
            long found = counts.found(DamageCounts.Subject.CHECKPOINT);
            finder.run();
            assertThat(counts.repaired(DamageCounts.Subject.CHECKPOINT))
                    .isEqualTo(counts.found(DamageCounts.Subject.CHECKPOINT))
                    .isEqualTo(found + 1);
            rig.restartAfterPowerLoss();

            assertThat(values()).hasSize(150);
            assertThat(rig.table()).containsExactly(Map.entry("key", "value"));
        }
    }

    @Test
    void aDamagedIndexFailsTheReadByName() throws IOException {
        rig.fill(0, 150);
        List<String> written = values();
        Path index = rig.disk.files("-0-0-0.index").get(0);
        rig.disk.flipBit(index, 14);

        // Until a restart, a segment's last row comes from memory, and this one has no other.
        assertThat(values()).isEqualTo(written);
        rig.kill();
        rig.open();

        assertThatThrownBy(this::values).hasMessageContaining(index + " is damaged at byte 8");
    }

    @ParameterizedTest
    @ValueSource(strings = {".manifest", ".checkpoint"})
    void aNewerFormatIsRefused(String suffix) throws IOException {
        rig.fill(0, 150);
        Path file = rig.disk.files(suffix).get(0);
        ByteBuffer bytes = rig.disk.readAll(file).putInt(4, 17);
        int crcAt = suffix.equals(".manifest") ? 56 : bytes.limit() - Integer.BYTES;
        rig.disk.writeAtomically(file, bytes.putInt(crcAt, Checksums.of(bytes, 0, crcAt)));

        assertRefusesToOpen(NewerFormatException.class, file + " has format version 17", "upgrade");
    }

    @ParameterizedTest
    @ValueSource(strings = {".journal", ".checkpoint"})
    void aFlippedBitInAVersionIsNotTakenForANewerFormat(String suffix) {
        rig.fill(0, 150);
        Path file = rig.disk.files(suffix).get(0);
        rig.disk.flipBit(file, 7);
        rig.disk.files(".checkpoint.copy").forEach(rig.disk::remove);

        assertRefusesToOpen(DamagedFileException.class, file.toString());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewestJournalFileThatIsCutOrMissingIsNoTornTail(boolean cut) {
        rig.fill(0, 150);
        rig.<Boolean>await(rig.lane.replica()::checkpoint);
        rig.append(0, Batches.of("newest"));
        Place place = find(".journal", "newest");
        rig.simulation.advance(1000);
        rig.losePower();
        if (cut) {
            rig.disk.cut(place.file(), place.position());
        } else {
            rig.disk.remove(place.file());
        }

        assertRefusesToOpen(DamagedFileException.class, cut ? place.file().toString() : "missing");
    }

    @Test
    void aCutInWhatALargeWriteAddedToItsFileIsNoTornTail() {
        rig.append(0, Batches.of("x".repeat(1500) + "the end"));
        Place place = find(".journal", "the end");
        rig.disk.cut(place.file(), place.position());

        assertRefusesToOpen(DamagedFileException.class, place.file().toString(), "had been synced");
    }

    @Test
    void aLostManifestIsNamed() {
        Path manifest = rig.disk.files(".manifest").get(0);
        rig.disk.remove(manifest);

        assertRefusesToOpen(DamagedFileException.class, manifest.toString(), "missing");
    }

    @Test
    void afterAFailedSyncNothingMoreIsAcknowledged() {
        rig.disk.failSyncsOf(path -> path.toString().endsWith(".journal"));
        assertThat(rig.append(0, Batches.of("a")).status()).isEqualTo(AppendResult.Status.OUTCOME_UNKNOWN);

        rig.disk.failSyncsOf(path -> false);
        rig.simulation.advance(5000);
        assertThat(rig.append(0, Batches.of("b")).status()).isEqualTo(AppendResult.Status.OFFLINE);
        assertThat(rig.advanceStart(0, 0)).isEqualTo(ProposalOutcome.OFFLINE);
    }

    @Test
    void aFailedSegmentSyncStopsTheLaneAndKeepsTheJournal() throws IOException {
        rig.disk.failSyncsOf(path -> path.toString().endsWith(".log"));
        int acknowledged = 0;
        while (rig.append(0, Batches.of("x".repeat(130))).status() == AppendResult.Status.APPENDED) {
            assertThat(++acknowledged).isLessThan(1000);
        }
        assertThat(rig.lane.isOnline()).isFalse();

        rig.disk.failSyncsOf(path -> false);
        rig.restartAfterPowerLoss();
        assertThat(values()).hasSizeGreaterThanOrEqualTo(acknowledged);
    }
}

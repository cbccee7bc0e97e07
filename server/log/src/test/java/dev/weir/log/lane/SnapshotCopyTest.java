package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.LaneId;
import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.FileKind;
import dev.weir.log.sim.Batches.Stored;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A replica that is behind, and the leader that it copies. They begin alike, as two replicas of one lane do. */
class SnapshotCopyTest {
    private static final LaneFiles FILES = new LaneFiles(SimStorage.ROOT.resolve("lane1"));

    private LaneRig leader;
    private LaneRig behind;
    private long fetchedBytes;

    private void diverge(int shared, int more) throws IOException {
        leader = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        behind = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        leader.fill(0, shared + more);
        behind.fill(0, shared);
        checkpoint(behind);
    }

    private static void checkpoint(LaneRig rig) {
        assertThat(rig.<Boolean>await(rig.lane.replica()::checkpoint)).isTrue();
    }

    private void copy(UnaryOperator<ByteBuffer> onTheWay) throws IOException {
        checkpoint(leader);
        try (LaneSnapshot source = leader.lane.replica().snapshot();
                var copy = new SnapshotCopy(
                        behind.lane.replica().snapshot(),
                        source.journalPosition().index())) {
            copy.fetch((file, position, maxBytes) -> {
                ByteBuffer piece = source.read(file, position, maxBytes);
                fetchedBytes += file.endsWith(".log") ? piece.remaining() : 0;
                return file.endsWith(".log") ? onTheWay.apply(piece) : piece;
            });
            copy.commitInstall();
        }
    }

    private List<Stored> reopenAndRead() throws IOException {
        LaneStorage storage = SimStorage.create(behind.simulation, behind.disk);
        StoredLane lane = StoredLane.ofCluster(new LaneId(1), FILES, storage, behind.simulation.newLoop());
        return behind.readAll(lane.state.partitions().findAny().orElseThrow());
    }

    @Test
    void onlyWhatIsLackingIsFetched() throws IOException {
        diverge(17, 8);
        copy(piece -> piece);
        behind.losePower();

        assertThat(fetchedBytes).isEqualTo(8 * 203 + FileKind.HEADER_BYTES);
        assertThat(reopenAndRead()).isEqualTo(leader.readAll(leader.partition(0)));
    }

    @Test
    void aHalfInstalledSnapshotIsStoredAsInFormatVersion1() throws IOException {
        diverge(17, 8);
        copy(piece -> piece);

        ByteBuffer expected =
                ByteBuffer.allocate(1 << 16).put("WINS".getBytes(US_ASCII)).putInt(1);
        try (LaneSnapshot source = leader.lane.replica().snapshot()) {
            expected.putLong(source.journalPosition().index().value())
                    .put(source.read(LaneSnapshot.RECORDS, 0, expected.remaining()));
        }
        expected.putInt(Checksums.of(expected, 0, expected.position()));
        assertThat(behind.disk.readAll(FILES.incoming().resolve("install"))).isEqualTo(expected.flip());
        // The third segment held three batches, and gains the rest.
        assertThat(behind.disk.list(FILES.incoming()))
                .containsKey(LaneRig.TOPIC + "-0-14-0.log@" + (FileKind.HEADER_BYTES + 3 * 203));
    }

    @Test
    void aDamagedCopyIsRefusedAndChangesNothing() throws IOException {
        diverge(17, 8);

        assertThatThrownBy(() -> copy(piece -> piece.put(100, (byte) ~piece.get(100))))
                .hasMessageContaining("fails its checksum");
        assertThat(behind.disk.list(FILES.incoming())).isEmpty();
        behind.losePower();
        assertThat(reopenAndRead()).hasSize(17);
    }

    @Property(tries = 80)
    void powerLossAtAnyStepLeavesTheOldStateOrTheNew(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        diverge(random.nextInt(20), 1 + random.nextInt(20));
        leader.advanceStart(0, random.nextLong(leader.partition(0).endOffset()));
        List<Stored> before = behind.readAll(behind.partition(0));
        List<Stored> after = leader.readAll(leader.partition(0));
        boolean decided = false;
        behind.disk.dieAfter(random.nextInt(60));
        try {
            copy(piece -> piece);
            decided = true;
            reopenAndRead();
        } catch (FakeDisk.ProcessDied midway) {
            // That is the point.
        }
        behind.disk.losePower(random);

        assertThat(reopenAndRead()).isIn(decided ? List.of(after) : List.of(before, after));
    }
}

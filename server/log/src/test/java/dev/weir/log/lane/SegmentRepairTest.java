package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.FileKind;
import dev.weir.log.partition.TimestampLookups;
import dev.weir.log.segment.AppendPoint;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.SegmentCopy;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.Batches.Stored;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

/** Seeded damage to segments and indexes, of a running or a stopped lane, which nobody reads. */
class SegmentRepairTest {
    private static final RollPolicy SEVERAL_ROWS = new RollPolicy(6000, Long.MAX_VALUE);

    private LaneRig rig;
    private Random random;
    private List<Stored> written;

    private void write(long seed) throws IOException {
        rig = new LaneRig(seed);
        random = rig.simulation.random();
        rig.open();
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0), SEVERAL_ROWS));
        for (int batch = 0; batch < 80; batch++) {
            long timestamp = rig.lane.loop().nowMillis() - random.nextInt(50);
            rig.append(
                    0,
                    Batches.of(
                            CompressionType.NONE,
                            List.of(
                                    Batches.record(timestamp, "a".repeat(random.nextInt(200))),
                                    Batches.record(timestamp, "b" + batch))));
            rig.simulation.advance(random.nextInt(120));
        }
        rig.<Boolean>await(rig.lane.replica()::checkpoint);
        written = rig.readAll(rig.partition(0));
    }

    private String damage(String... suffixes) throws IOException {
        boolean stopped = random.nextBoolean();
        if (stopped) {
            rig.kill();
        }
        List<String> faults = new ArrayList<>();
        for (String suffix : suffixes) {
            List<Path> files = rig.disk.files(suffix);
            // What the journal has too is the journal's damage, which other tests cover.
            files = files.stream().filter(file -> !rig.disk.hasOtherName(file)).toList();
            if (!files.isEmpty()) {
                faults.add(rig.disk.damage(files.get(random.nextInt(files.size())), random));
            }
        }
        if (stopped) {
            rig.open();
        }
        return faults.toString();
    }

    private String recordsSuffix() {
        return List.of(".log", ".refs", ".shared").get(random.nextInt(3));
    }

    private void scrub() {
        rig.simulation.advance(70_000);
    }

    private Map<String, ByteBuffer> segmentFiles() throws IOException {
        return rig.segmentFiles();
    }

    private static SegmentCopy.Source sourceOf(Map<String, ByteBuffer> files) {
        return (file, position, maxBytes) -> files.get(file).slice((int) position, maxBytes);
    }

    @Property(tries = 150, shrinking = ShrinkingMode.OFF)
    void theScrubberFindsDamageAndAnotherReplicaMendsIt(@ForAll long seed) throws IOException {
        write(seed);
        Map<String, ByteBuffer> sound = segmentFiles();
        String faults = damage(".log", ".index", recordsSuffix(), recordsSuffix());
        Map<String, SegmentCopy.Source> others = new LinkedHashMap<>();
        others.put("a damaged replica", (file, position, maxBytes) -> ByteBuffer.allocate(maxBytes));
        others.put("a sound replica", sourceOf(sound));
        rig.lane.replica().repairFrom(() -> others);
        scrub();

        assertThat(rig.lane.replica().damage()).as(faults).isNull();
        assertThat(rig.readAll(rig.partition(0))).as(faults).isEqualTo(written);
        rig.restartAfterPowerLoss();
        segmentFiles().forEach((name, bytes) -> {
            // A start may have rebuilt an index before it knew of the others.
            assertThat(bytes.remaining()).as(faults).isEqualTo(sound.get(name).remaining());
            assertThat(name.endsWith(".index") || bytes.equals(sound.get(name)))
                    .as(faults)
                    .isTrue();
        });
    }

    @Property(tries = 150, shrinking = ShrinkingMode.OFF)
    void aLoneNodeRebuildsAnIndex(@ForAll long seed) throws Exception {
        write(seed);
        List<AppendPoint> before = appendPoints();
        String faults = damage(".index", ".index");
        scrub();
        rig.restartAfterPowerLoss();

        assertThat(rig.readAll(rig.partition(0))).as(faults).isEqualTo(written);
        List<AppendPoint> after = appendPoints();
        for (int offset = 0; offset < written.size(); offset++) {
            assertThat(after.get(offset).recordsFrom()).as(faults).isEqualTo(written.size() - offset);
            assertThat(after.get(offset).appendMillis())
                    .as(faults)
                    .isCloseTo(before.get(offset).appendMillis(), within(1000L));
            long timestamp = written.get(offset).timestamp();
            assertThat(TimestampLookups.firstAtOrAfter(rig.partition(0), timestamp)
                            .call()
                            .orElseThrow()
                            .offset())
                    .as(faults)
                    .isEqualTo(written.stream()
                            .filter(record -> record.timestamp() >= timestamp)
                            .findFirst()
                            .orElseThrow()
                            .offset());
        }
    }

    private List<AppendPoint> appendPoints() throws Exception {
        List<AppendPoint> points = new ArrayList<>();
        for (Stored record : written) {
            points.add(LaneRig.appendPointOf(rig.partition(0), record.offset()));
        }
        return points;
    }

    @Property(tries = 150, shrinking = ShrinkingMode.OFF)
    void withNoOtherCopyDamageIsNamedAndNeverServed(@ForAll long seed) throws IOException {
        write(seed);
        Map<String, ByteBuffer> sound = segmentFiles();
        String faults = damage(recordsSuffix());
        scrub();
        rig.fill(0, 30);

        assertThat(rig.lane.isOnline()).as(faults).isTrue();
        if (rig.lane.replica().damage() == null) {
            // Only the file's header, an offset or an epoch was hit.
            Map<String, ByteBuffer> now = segmentFiles();
            sound.forEach((name, bytes) ->
                    assertThat(now.get(name).limit(bytes.limit())).as(faults).isEqualTo(bytes));
        }
        for (Stored record : written) {
            try {
                assertThat(Batches.decode(rig.fetch(rig.partition(0), record.offset(), written.size())
                                .bytes()))
                        .as(faults)
                        .isSubsetOf(written);
            } catch (DamagedFileException named) {
                assertThat(rig.lane.replica().damage()).as(faults).isNotNull();
            }
        }
    }

    @Test
    void replicasThatAreEachDamagedElsewhereMendOneAnother() throws IOException {
        write(1);
        Path own = rig.disk.files("-0-0-0.log").get(0);
        Map<String, ByteBuffer> other = segmentFiles();
        other.get(own.getFileName().toString()).put(4000, (byte) '?');
        rig.garbleSegment(own, 100);
        rig.lane.replica().repairFrom(() -> Map.of("a replica", sourceOf(other)));

        scrub();

        assertThat(rig.readAll(rig.partition(0))).isEqualTo(written);
        DamageCounts counts = rig.lane.replica().stored.storage.damage();
        assertThat(counts.found(DamageCounts.Subject.SEGMENT)).isEqualTo(1);
        assertThat(counts.repaired(DamageCounts.Subject.SEGMENT)).isEqualTo(1);
    }

    @Property(tries = 60, shrinking = ShrinkingMode.OFF)
    void anOffsetThatMovesWithinAGapIsNeverServedAndIsPutRight(@ForAll long seed) throws IOException {
        rig = new LaneRig(seed);
        rig.open();
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0), LaneRig.SMALL_SEGMENTS));
        for (int batch = 0; batch < 60; batch++) {
            byte[] key = (batch % 4 == 0 ? "own" + batch : "shared").getBytes(UTF_8);
            rig.append(0, Batches.of(CompressionType.NONE, List.of(new SimpleRecord(1, key, new byte[20]))));
        }
        rig.onLoop(() -> rig.lane
                .replica()
                .compact(topic -> Optional.of(new CompactionPolicy(0, Long.MAX_VALUE, 0, 0, Long.MAX_VALUE)), 1 << 16));
        rig.simulation.settle();
        rig.<Boolean>await(rig.lane.replica()::checkpoint);
        rig.kill();
        Path file = rig.disk.files("-0-0-1.log").get(0);
        ByteBuffer sound = rig.disk.readAll(file);
        int second = FileKind.HEADER_BYTES + new BatchHeader(sound, FileKind.HEADER_BYTES).sizeInBytes();
        // The low byte of its offset, which is 4, or of its epoch.
        int position = second + (rig.simulation.random().nextBoolean() ? 7 : 15);
        ByteBuffer moved = rig.disk.readAll(file);
        rig.disk.writeAtomically(file, moved.put(position, (byte)
                (moved.get(position) ^ (1 + rig.simulation.random().nextInt(3)))));
        rig.open();

        assertThatThrownBy(() -> rig.fetch(rig.partition(0), 0, 60)).isInstanceOf(DamagedFileException.class);
        rig.simulation.advance(1000);
        assertThat(rig.disk.readAll(file)).isEqualTo(sound);
    }

    @Test
    void theScrubberKeepsToItsRateAndThenRests() throws IOException {
        write(1);
        rig.append(0, Batches.of("x".repeat(900_000)));
        IntStream.range(0, 4).forEach(batch -> rig.append(0, Batches.of("y".repeat(900_000))));
        rig.kill();
        rig.open();
        long before = rig.disk.bytesRead();

        rig.simulation.advance(61_000);
        assertThat(rig.disk.bytesRead() - before).isBetween(1L, 3_000_000L);
        rig.simulation.advance(10_000);
        long afterPass = rig.disk.bytesRead();
        assertThat(afterPass - before).isGreaterThan(4_500_000);
        rig.simulation.advance(500_000);
        assertThat(rig.disk.bytesRead()).isEqualTo(afterPass);
    }
}

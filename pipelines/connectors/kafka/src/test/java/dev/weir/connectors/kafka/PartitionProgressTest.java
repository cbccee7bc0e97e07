package dev.weir.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.connectors.checkpoint.AckRanges;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;

class PartitionProgressTest {
    @Property(tries = 50)
    void restartsSkipExactlyWhatWasAcknowledged(@ForAll long seed) {
        Random random = new Random(seed);
        Set<Long> acknowledged = new HashSet<>();
        OffsetAndMetadata committed = new OffsetAndMetadata(0);
        while (committed.offset() < 300) {
            PartitionProgress progress = new PartitionProgress(committed);
            List<Long> pending = new ArrayList<>();
            long end = Math.min(300, committed.offset() + random.nextInt(200));
            for (long offset = committed.offset(); offset < end; offset++) {
                assertThat(progress.read(offset)).isEqualTo(!acknowledged.contains(offset));
                (acknowledged.contains(offset) || random.nextBoolean() ? acknowledged : pending).add(offset);
            }
            committed = progress.toCommit(pending, Optional.empty()).orElseThrow();
        }
        assertThat(acknowledged).hasSize(300);
    }

    @Test
    void whatDoesNotFitInTheMetadataIsReadAgain() {
        Random random = new Random(1);
        List<AckRanges.Range> ranges = LongStream.range(0, 20_000)
                .mapToObj(i -> new AckRanges.Range(100 * i + 1, 100 * i + 2 + random.nextInt(90)))
                .toList();

        String metadata = AckRanges.encode(0, ranges);

        assertThat(metadata.length()).isLessThanOrEqualTo(4096);
        List<AckRanges.Range> kept = AckRanges.decode(0, metadata);
        assertThat(kept).hasSizeGreaterThan(1000).isEqualTo(ranges.subList(0, kept.size()));
    }

    @Test
    void foreignDamagedAndStaleMetadataSkipsNothing() {
        String ours = AckRanges.encode(5, List.of(new AckRanges.Range(7, 9)));

        assertThat(AckRanges.decode(3, ours)).isEmpty();
        assertThat(AckRanges.decode(5, "bgAKAAE=")).isEmpty();
        assertThat(AckRanges.decode(5, ours.substring(0, ours.length() - 4))).isEmpty();
        PartitionProgress afterTheLogWasCut = new PartitionProgress(new OffsetAndMetadata(5, ours));
        assertThat(LongStream.range(0, 10).filter(afterTheLogWasCut::read)).hasSize(10);
    }
}

package dev.weir.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.SourceRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShardProgressTest {
    private static final Instant TIME = Instant.parse("2030-01-01T00:00:10.5Z");

    private static List<ShardProgress.Position> read(ShardProgress progress, String... sequences) {
        return Stream.of(sequences)
                .flatMap(sequence -> progress.read(sequence, 1).stream())
                .toList();
    }

    @Test
    void theNextReaderLearnsWhichWindowsAreWrittenBesideWhatIsAcknowledged() {
        var first = new ShardProgress(new ShardLease.Mark(null, ""), false);
        List<ShardProgress.Position> sent = read(first, "10", "20", "30", "40", "50");
        ShardLease.Mark mark = first.toCommit(new Checkpoint<>(
                Optional.of(sent.get(0)),
                List.of(sent.get(1), sent.get(3), sent.get(4)),
                false,
                Optional.of(new Checkpoint.Windows<>(sent.get(3), TIME, -7))));

        var second = new ShardProgress(mark, false);
        List<ShardProgress.Position> again = read(second, "20", "30", "40", "50");

        assertThat(again).map(position -> position.origin().sequence()).containsExactly("20", "40", "50");
        assertThat(again)
                .map(position -> second.mark(new SourceRecord<>(position, null, List.of()))
                        .writtenWindows()
                        .map(written -> written.writtenBefore() + " " + written.layout()))
                .containsExactly(Optional.of(TIME + " -7"), Optional.of(TIME + " -7"), Optional.empty());
        ShardLease.Mark beforeTheyReachAWindow =
                second.toCommit(new Checkpoint<>(Optional.empty(), again, false, Optional.empty()));
        assertThat(beforeTheyReachAWindow).isEqualTo(mark);
    }
}

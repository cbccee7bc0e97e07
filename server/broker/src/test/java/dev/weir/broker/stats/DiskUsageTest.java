package dev.weir.broker.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskUsageTest {
    @Test
    void anAnswerIsKeptForAMillisecondAFile(@TempDir Path directory) throws IOException {
        Files.write(directory.resolve("a.log"), new byte[100]);
        Files.write(directory.resolve("a.index"), new byte[10]);
        AtomicLong nanos = new AtomicLong();
        DiskUsage usage = new DiskUsage(directory, nanos::get);
        assertThat(usage.bytes()).isEqualTo(Map.of(FileRole.SEGMENT, 110L, FileRole.JOURNAL, 0L, FileRole.OTHER, 0L));

        Files.write(directory.resolve("1.journal"), new byte[7]);
        nanos.set(1_999_999);
        assertThat(usage.bytes()).containsEntry(FileRole.JOURNAL, 0L);
        nanos.set(2_000_000);
        assertThat(usage.bytes()).containsEntry(FileRole.JOURNAL, 7L);
    }
}

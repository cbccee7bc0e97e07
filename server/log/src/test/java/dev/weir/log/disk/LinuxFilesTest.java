package dev.weir.log.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LinuxFilesTest {
    @TempDir
    Path directory;

    @Test
    void holesChangeOnlyTheirOwnBytesAndNotTheSize() throws IOException {
        byte[] bytes = new byte[100_000];
        Arrays.fill(bytes, (byte) 7);
        Path file = Files.write(directory.resolve("shared"), bytes);
        List<ByteRange> ranges = List.of(new ByteRange(5, 20_000), new ByteRange(90_001, Integer.MAX_VALUE));

        LinuxFiles.readAhead(file, ranges);
        LinuxFiles.punchHoles(file, ranges);

        Arrays.fill(bytes, 5, 20_005, (byte) 0);
        Arrays.fill(bytes, 90_001, bytes.length, (byte) 0);
        assertThat(file).hasBinaryContent(bytes);
    }

    @Test
    void aFailureNamesTheFile() {
        assertThatThrownBy(() -> LinuxFiles.punchHoles(directory.resolve("absent"), List.of()))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("absent");
    }
}

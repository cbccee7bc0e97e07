package dev.weir.bloblang;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bloblang.compression.Codecs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs mappings on many threads of a process with a small heap, which ends at once if it runs out. */
class MemoryTest {
    private static final int THREADS = 16;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {},        | root = this.length()                                          | 4000001
            {},        | root = this.map_each({"a": this})                             | memory
            1,         | root = this.sort().length()                                   | 6000001
            [0],       | root = this                                                   | memory
            {"a":1.5}, | root = this                                                   | memory
            1,         | root = content().split(",").enumerated()                      | memory
            1,         | root = content().string().re_find_all_submatch("(1)")         | memory
            1,         | root = content().parse_csv(false)                             | memory
            1,         | root = content().parse_yaml()                                 | memory
            <a b="c"/> | root = ("<r>" + content() + "</r>").parse_xml()               | memory
            1,         | root = range(0, 99).map_each(i -> content() + "x")            | memory
            1,         | root = range(0, 99).fold([1], it -> [it.tally, it.tally]).string() | more than
            bomb       | root = content().decompress("zstd")                           | more than
            1,         | root = range(0, 20).map_each(i -> (content() + "x").length()).sum() | 240000080
            """)
    void noMappingExhaustsTheHeap(String element, String mapping, String outcome, @TempDir Path directory)
            throws Exception {
        Path output = directory.resolve("output");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+UseG1GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Child.class.getName(),
                        element,
                        mapping)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(Files.readAllLines(output))
                    .hasSize(THREADS)
                    .allSatisfy(line -> assertThat(line).contains(outcome));
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    static final class Child {
        private Child() {}

        /** Each thread maps an array of 12 MB of one element, or 200 MB that are compressed, and all results are kept. */
        public static void main(String[] args) throws Exception {
            byte[] content = args[0].equals("bomb")
                    ? Json.toBytes(Json.toText(Codecs.compress(Codecs.Algorithm.ZSTD, 1, new byte[1_000_000]))
                            .repeat(200))
                    : ("[" + args[0].repeat(12_000_000 / args[0].length()) + "0]").getBytes(UTF_8);
            Mapping mapping = Mapping.compile(args[1]);
            Callable<Object> task = () -> {
                try {
                    return mapping.query(List.of(MessageView.of(content)), 0);
                } catch (BloblangException failure) {
                    return failure.getMessage();
                }
            };
            ExecutorService threads = Executors.newFixedThreadPool(THREADS);
            try {
                for (Future<Object> result : threads.invokeAll(Collections.nCopies(THREADS, task))) {
                    System.out.println(result.get() instanceof List ? "an array" : result.get());
                }
            } finally {
                threads.shutdown();
            }
        }
    }
}

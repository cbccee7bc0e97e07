package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.WeirCommand;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.Weir;
import dev.weir.embedded.WeirCluster;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code weir storage verify}, and the backup and restore of docs/operating/operations.md. */
class StorageTest {
    private static final int COPIES = 3;

    @TempDir
    static Path original;

    @TempDir
    Path directory;

    /** Small checkpoints and segments, so that the records are spread over segments and the journal. */
    private static Weir.Builder small(Weir.Builder node) {
        return node.set("journal_checkpoint_bytes", "262144");
    }

    private static CliFixture cliOf(Weir node) {
        return new CliFixture(node.bootstrapServers(), "", false);
    }

    private static void fill(CliFixture cli) throws IOException {
        for (int copy = 0; copy < COPIES; copy++) {
            cli.piping(Earthquakes.text()).out("topic produce quakes");
        }
        // Batches this small are never left in a shared file.
        cli.out("topic create small -c max.message.bytes=4000");
        cli.piping(Earthquakes.text()).out("topic produce small");
        cli.out("topic consume quakes -g readers -n 100");
    }

    @BeforeAll
    static void writeADataDirectory() throws IOException {
        try (Weir node = small(Weir.builder()).dataDir(original).start()) {
            fill(cliOf(node));
        }
    }

    private static Program.Result verify(Path data) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var terminal = new Terminal(
                InputStream.nullInputStream(),
                out,
                new PrintStream(err, true, UTF_8),
                () -> false,
                Map.of(),
                new StopRequest());
        int exitCode = WeirCommand.run(terminal, "storage", "verify", "--data-dir", data.toString());
        return new Program.Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    private Path copyOf(Path data) throws Exception {
        Path copy = directory.resolve("copy");
        Program.of("cp", "-R", data.toString(), copy.toString()).run().orThrow();
        return copy.toRealPath();
    }

    private static Map<Path, Integer> contentOf(Path data) throws IOException {
        Map<Path, Integer> content = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(data)) {
            for (Path path : tree.toList()) {
                content.put(path, Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path)));
            }
        }
        return content;
    }

    private static Path firstFile(Path data, String suffix) throws IOException {
        return contentOf(data).keySet().stream()
                .filter(path -> path.toString().endsWith(suffix))
                .filter(path ->
                        Files.notExists(Path.of(path.toString().replace(".log", ".refs"))) || !suffix.equals(".log"))
                .findFirst()
                .orElseThrow();
    }

    private static void flip(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 1;
        Files.write(file, bytes);
    }

    @Test
    void theDocumentedBackupRestoresRecordsAndGroups() throws Exception {
        Path data = copyOf(original);
        Matcher section = Pattern.compile("(?s)## Backup and restore.*?```sh\n(.*?)```")
                .matcher(Files.readString(Checkout.root().resolve("docs/operating/operations.md")));
        assertThat(section.find()).isTrue();
        String steps = section.group(1).replace("/var/lib/weir", data.toString());

        Program.of("bash", "-ec", "cd \"$0\"; command=(\"$@\"); weir() { \"${command[@]}\" \"$@\"; }\n" + steps)
                .with(directory.toString())
                .with(WeirProcess.fromClassPath().command().toArray(String[]::new))
                .run()
                .orThrow();

        try (Weir node = Weir.builder().dataDir(directory.resolve("restored")).start()) {
            assertThat(cliOf(node).out("topic consume quakes -e"))
                    .isEqualTo(Earthquakes.text().repeat(COPIES));
            assertThat(cliOf(node).out("topic consume quakes -g readers -n 1").strip())
                    .isEqualTo(Earthquakes.lines().get(100));
        }
    }

    @Test
    void verifyingChangesNothing() throws Exception {
        Path data = copyOf(original);
        Files.delete(data.resolve("lock"));
        Map<Path, Integer> before = contentOf(data);

        assertThat(verify(data).orThrow()).contains("sound: true");
        assertThat(contentOf(data)).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({".log, 2", ".log, 12", ".log, 5000", ".index, 20", ".checkpoint, 30", ".journal, 70", "/node, 12"})
    void aFlippedBitIsFoundAndItsFileNamed(String suffix, int position) throws Exception {
        Path data = copyOf(original);
        Path file = firstFile(data, suffix);
        flip(file, position);

        Program.Result result = verify(data);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains(file + " is damaged at byte");
    }

    @Test
    void damageInASharedFileIsFoundInTheSegmentThatNeedsIt() throws Exception {
        Path data = copyOf(original);
        Path shared = firstFile(data, ".shared");
        // Which of its batches a segment refers to depends on how the writes were grouped.
        byte[] bytes = Files.readAllBytes(shared);
        for (int position = 200; position < bytes.length; position += 200) {
            bytes[position] ^= 1;
        }
        Files.write(shared, bytes);

        assertThat(verify(data).err()).contains(".log is damaged at byte");
    }

    @Test
    void aMissingSegmentOrLaneIsFound() throws Exception {
        Path data = copyOf(original);
        Path segment = firstFile(data, ".log");
        Files.delete(segment);
        assertThat(verify(data).err()).contains(segment.toString(), "the file is missing");

        Path lane = segment.getParent().getParent();
        Files.move(lane, directory.resolve("elsewhere"));
        assertThat(verify(data).err()).contains(lane.toString(), "its journal is missing");
    }

    @Test
    void whatTheJournalDeletesIsNotMissed() throws Exception {
        Path data = copyOf(original);
        try (Weir node = Weir.builder().dataDir(data).start()) {
            cliOf(node).out("topic delete quakes");
        }
        assertThat(verify(data).orThrow()).contains("sound: true");
    }

    @Test
    void aRunningNodeAndAForeignDirectoryAreRefused() throws Exception {
        assertThat(verify(directory).err()).contains("is no data directory");
        assertThat(directory).isEmptyDirectory();
        try (BrokerProcess node = WeirProcess.serve(WeirProcess.fromClassPath(), directory)) {
            node.start();
            assertThat(verify(directory.resolve("data")).err()).contains("is locked by another running Weir");
        }
    }

    @Test
    void aNodeOfAClusterIsVerifiedToo() throws Exception {
        try (var cluster = WeirCluster.start(1, StorageTest::small)) {
            fill(cliOf(cluster.node(1)));
            Path data = cluster.node(1).dataDir();
            cluster.stopNode(1);
            assertThat(verify(data).orThrow()).contains("sound: true");

            Path segment = firstFile(data, ".log");
            flip(segment, 5000);
            assertThat(verify(data).err()).contains(segment.getFileName() + " is damaged");
        }
    }

    @Test
    void aLongRecoveryShowsProgress() throws Exception {

        try (Weir node = Weir.builder()
                .dataDir(directory.resolve("data"))
                .set("journal_checkpoint_bytes", "1000000000")
                .start()) {
            cliOf(node).piping(("x".repeat(500_000) + "\n").repeat(70)).out("topic produce large");
        }
        try (BrokerProcess node = WeirProcess.serve(WeirProcess.fromClassPath(), directory)) {
            node.start();
            await().atMost(Topics.PATIENCE).until(() -> node.log().contains("Ready for Kafka clients"));
            assertThat(node.log()).containsPattern("Recovering lane \\d+: 32 MiB of its journal replayed");
        }
    }
}

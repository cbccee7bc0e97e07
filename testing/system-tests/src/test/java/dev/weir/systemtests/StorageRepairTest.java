package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.WeirCommand;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.FileDamage;
import dev.weir.harness.Program;
import dev.weir.harness.ScratchDirectory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage to a lone node, and {@code weir storage repair}. */
class StorageRepairTest {
    @TempDir
    Path directory;

    private Path data() throws IOException {
        return directory.toRealPath().resolve("data");
    }

    private Weir start() throws IOException {
        return Weir.builder()
                .dataDir(data())
                .set("shards", "1")
                .set("journal_checkpoint_bytes", "262144")
                .start();
    }

    private static CliFixture cliOf(Weir node) {
        return new CliFixture(node.bootstrapServers(), "", false);
    }

    private static String lines(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(number -> "pay=" + number + ";" + "x".repeat(100) + "\n")
                .collect(Collectors.joining());
    }

    /** Batches of 100 records, of which the first are in segments and the last only in the journal. */
    @BeforeEach
    void write() throws IOException {
        try (Weir node = start()) {
            cliOf(node).piping("sound\n").out("topic produce other");
            cliOf(node).out("topic create payments -c segment.bytes=65536");
            try (var producer = new Clients(node.bootstrapServers()).producer(Map.of("linger.ms", 60_000))) {
                for (int first = 0; first < 2000; first += 100) {
                    lines(first, first + 100).lines().forEach(line -> {
                        var unused = producer.send(new ProducerRecord<>("payments", 0, null, line.getBytes(UTF_8)));
                    });
                    producer.flush();
                }
            }
            cliOf(node).out("topic consume payments -g readers -n 10");
        }
    }

    private Program.Result storage(String input, String... arguments) throws IOException {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                new PrintStream(err, true, UTF_8),
                () -> true,
                Map.of(),
                new StopRequest());
        int exitCode = WeirCommand.run(
                terminal,
                Stream.of(List.of("storage"), List.of(arguments), List.of("--data-dir", data().toString()))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
        return new Program.Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    private Program.Result repair() throws IOException {
        assertThat(storage("", "verify").exitCode()).isEqualTo(1);
        Program.Result repaired = storage("y\n", "repair");
        repaired.orThrow();
        storage("", "verify").orThrow();
        return repaired;
    }

    private Map<Path, Integer> content() throws IOException {
        Map<Path, Integer> content = new TreeMap<>();
        for (Path file : FileDamage.filesIn(data(), "")) {
            content.put(file, Arrays.hashCode(Files.readAllBytes(file)));
        }
        return content;
    }

    @Test
    void aMissingIndexIsRebuiltWithoutAnOperator() throws IOException {
        for (Path index : FileDamage.filesIn(data(), ".index")) {
            Files.delete(index);
        }

        try (Weir node = start()) {
            assertThat(cliOf(node).out("topic consume payments -e")).isEqualTo(lines(0, 2000));
        }
        storage("", "verify").orThrow();
    }

    @Test
    void aDamagedSegmentStopsOnlyItsOwnPartitionWhichCanBeTrimmedOrDeleted() throws IOException {
        FileDamage.find(data(), ".log", "pay=150;").cut();

        try (Weir node = start()) {
            CliFixture cli = cliOf(node);
            assertThat(cli.out("topic consume other -e")).isEqualTo("sound\n");
            assertThat(cli.out("topic consume payments -n 100")).isEqualTo(lines(0, 100));
            cli.out("topic trim payments --offset 1000 --yes");
            assertThat(cli.out("topic consume payments -e")).isEqualTo(lines(1000, 2000));
            cli.out("topic delete payments");
        }
        storage("", "verify").orThrow();
    }

    @Test
    void aRepairShowsTheLossAsksAndKeepsTheDamagedFile() throws IOException {
        FileDamage.Place place = FileDamage.find(data(), ".log", "pay=150;");
        place.flip(3);
        Map<Path, Integer> before = content();

        assertThat(storage("", "repair", "--dry-run").orThrow()).containsPattern("payments +0 +100 +199 +lost");
        assertThat(storage("n\n", "repair").exitCode()).isEqualTo(1);
        assertThat(content()).isEqualTo(before);

        assertThat(repair().err())
                .contains(
                        place.file() + " is damaged at byte", "The damaged files are in " + data().resolve("damaged"));
        assertThat(FileDamage.find(data().resolve("damaged"), ".log", "pay=151;")
                        .file()
                        .getFileName())
                .isEqualTo(place.file().getFileName());
        try (Weir node = start()) {
            assertThat(cliOf(node).out("topic consume payments -e")).isEqualTo(lines(0, 100) + lines(200, 2000));
            assertThat(cliOf(node).out("topic consume payments --from 150 -n 1"))
                    .isEqualTo(lines(200, 201));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewestJournalFileThatIsCutOrMissingIsFoundAndRepaired(boolean cut) throws IOException {
        try (Weir node = start()) {
            cliOf(node).piping(lines(2000, 2010)).out("topic produce payments");
            cliOf(node).out("topic trim payments --offset 500 --yes");
        }
        FileDamage.Place place = FileDamage.find(data(), ".journal", "pay=2000;");
        if (cut) {
            place.cut();
        } else {
            Files.delete(place.file());
        }
        assertThat(storage("", "verify").err()).contains(place.file().toString());

        Program.Result result = repair();

        Matcher loss = Pattern.compile("payments +0 +(\\d+) +- +may be lost").matcher(result.out());
        assertThat(loss.find()).as(result.out()).isTrue();
        int end = Integer.parseInt(loss.group(1));
        assertThat(end).isBetween(2000, 2010);
        assertThat(result.err()).contains("Records that were deleted lately may be back");
        try (Weir node = start()) {
            assertThat(cliOf(node).out("topic consume payments -e")).endsWith(lines(500, end));
            assertThat(cliOf(node).out("topic consume other -e")).isEqualTo("sound\n");
        }
    }

    @Test
    void withoutItsMetadataANodeDoesNotStartAndARepairBringsTheRecordsBack() throws IOException {
        new ScratchDirectory(data().resolve("lanes/0")).close();
        assertThatThrownBy(this::start).hasMessageContaining("its journal is missing");

        List<String> topics = Pattern.compile("recovered-\\w+")
                .matcher(repair().err())
                .results()
                .map(MatchResult::group)
                .toList();

        try (Weir node = start()) {
            assertThat(topics.stream().map(topic -> cliOf(node).out("topic consume " + topic + " -e")))
                    .containsExactlyInAnyOrder("sound\n", lines(0, 2000));
            assertThat(cliOf(node).out("group list")).contains("readers");
            cliOf(node).piping("new\n").out("topic produce payments");
        }
    }

    @Test
    void whenItsCoordinatorLosesATransactionThatIsAbortedAndTheProducerCanBeginAgain() throws Exception {
        Map<String, Object> config = Map.of("transactional.id", "billing");
        try (Weir node = start()) {
            var producer = new Clients(node.bootstrapServers()).producer(config);
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("other", "open".getBytes(UTF_8))).get();
            producer.close(Duration.ZERO);
        }
        Files.delete(FileDamage.find(data(), ".journal", "billing").file());

        assertThat(repair().out()).containsPattern("other +0 +1 +1 +one transaction is aborted");

        try (Weir node = start();
                var producer = new Clients(node.bootstrapServers()).producer(config)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("other", "committed".getBytes(UTF_8)))
                    .get();
            producer.commitTransaction();
            await().atMost(Topics.PATIENCE)
                    .until(() -> cliOf(node).out("topic consume other -e").equals("sound\ncommitted\n"));
        }
    }

    @Test
    void aDirectoryThatHasLostAllItsLanesIsNotTakenForANewOne() throws IOException {
        new ScratchDirectory(data().resolve("lanes")).close();
        assertThatThrownBy(this::start).hasMessageContaining("its journal is missing");

        assertThat(repair().err()).contains("The metadata has lost entries");
        try (Weir node = start()) {
            cliOf(node).piping("new\n").out("topic produce payments");
        }
    }

    @Test
    void theFileThatNamesTheNodeIsMendedFromItsCopy() throws IOException {
        new FileDamage.Place(data().resolve("node"), 12).flip(0);

        try (Weir node = start()) {
            assertThat(cliOf(node).out("topic consume other -e")).isEqualTo("sound\n");
        }
        storage("", "verify").orThrow();
    }
}

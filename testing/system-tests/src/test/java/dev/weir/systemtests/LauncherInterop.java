package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import dev.weir.harness.QuickStart;
import dev.weir.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code ./weir} in a fresh clone of the sources, under a path with a space, called through a symbolic link. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LauncherInterop {
    private Path copy;
    private Program weir;
    private List<Program.Result> firstRuns;

    @BeforeAll
    void cloneTheSourcesAndLaunchTwiceAtOnce(@TempDir Path directory) throws Exception {
        copy = directory.resolve("fresh copy");
        // The origin is made from the files as they are, so that changes are tested before they are committed.
        Program.of("sh", "-ec", """
                        cd "$0"
                        git init -q --bare origin.git
                        export GIT_DIR="$PWD/origin.git"
                        git -C "$1" --work-tree=. add -A
                        git -C "$1" --work-tree=. -c user.name=test -c user.email=test@localhost commit -q -m Sources
                        unset GIT_DIR
                        git clone -q "file://$PWD/origin.git" 'fresh copy'
                        """)
                .with(directory.toString(), Checkout.root().toString())
                .run()
                .orThrow();
        weir = Program.of(Files.createSymbolicLink(directory.resolve("link"), Path.of("fresh copy/weir"))
                .toString());

        var other = new FutureTask<>(() -> weir.with("--version").run());
        new Thread(other).start();
        firstRuns = List.of(weir.with("--version").run(), other.get());
    }

    @Test
    void oneOfTwoFirstRunsBuildsAndBothSucceed() {
        assertThat(firstRuns).allSatisfy(run -> assertThat(run.orThrow()).matches("weir \\S+\n"));
        assertThat(firstRuns).filteredOn(run -> run.err().contains("Building")).hasSize(1);
    }

    @Test
    @Timeout(330)
    void theReleaseScriptBuildsAllThatIsShipped(@TempDir Path release) throws Exception {
        Program.of(copy.resolve("scripts/release").toString(), release.toString())
                .run()
                .orThrow();

        Program shell = Program.of("sh", "-c", "cd \"$0\" && eval \"$1\"", release.toString());
        assertThat(shell.with("sha256sum -c SHA256SUMS").run().orThrow().lines())
                .hasSize(6);
        assertThat(shell.with("jar tf maven/dev/weir/weir/*/*-sources.jar")
                        .run()
                        .orThrow())
                .contains("dev/weir/embedded/Weir.java");
        assertThat(shell.with("jar tf maven/dev/weir/weir/*/*-javadoc.jar")
                        .run()
                        .orThrow())
                .contains("dev/weir/embedded/Weir.html", "dev/weir/pipeline/api/Input.html");
        assertThat(shell.with("tar -tvzf weir-*.tar.gz").run().orThrow().lines())
                .as("owners and dates, which must not be the builder's")
                .map(line -> List.of(line.split(" +", -1)))
                .map(fields -> fields.get(1) + " " + fields.get(3) + " " + fields.get(4))
                .satisfies(stamps -> assertThat(Set.copyOf(stamps))
                        .singleElement()
                        .asString()
                        .startsWith("root/root"));
    }

    @Test
    void theReadmesCommandsWork(@TempDir Path directory) throws Exception {
        Program shell = Program.of("sh", "-c", "cd \"$0\" && eval \"$1\"", copy.toString());

        Map<String, String> printed = QuickStart.run(shell, directory.resolve("weir.log"));

        assertThat(printed.get("./weir topic consume earthquakes-classified --count 5")
                        .lines())
                .hasSize(5);
        assertThat(printed.get("./weir lag")).contains("quickstart");
        assertThat(shell.with("git status --porcelain").run().orThrow()).isEmpty();
    }

    @Test
    void servesWithoutWarningsOnThisJdk(@TempDir Path directory) throws Exception {
        assertServesWithoutWarnings(weir.withVariable("JAVA_HOME", System.getProperty("java.home")), directory);
    }

    @Test
    void servesWithoutWarningsOnJdk25(@TempDir Path directory) throws Exception {
        Program onJdk25 = weir.withVariable("JAVA_HOME", Provided.jdk25().toString());

        assertThat(onJdk25.withVariable("WEIR_JAVA_OPTS", "-showversion")
                        .with("--version")
                        .run()
                        .err())
                .contains("version \"25");
        assertServesWithoutWarnings(onJdk25, directory);
    }

    private static void assertServesWithoutWarnings(Program weir, Path directory) throws Exception {
        assertThat(weir.with("--version").run().err().lines()).allMatch(line -> line.startsWith("weir: "));
        try (BrokerProcess node = WeirProcess.serve(weir, directory)) {
            node.start();
            String brokers = "--brokers=" + node.bootstrapServers();
            List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
            for (String codec : codecs) {
                assertThat(weir.with("topic", "produce", "quakes", "-z", codec, brokers)
                                .run(Earthquakes.text())
                                .err())
                        .isEmpty();
            }
            node.kill();
            node.start();

            assertThat(weir.with("topic", "consume", "quakes", "-g", "readers", "-e", brokers)
                            .run())
                    .isEqualTo(new Program.Result(0, Earthquakes.text().repeat(codecs.size()), ""));
            // The launcher has become the JVM, or the signal would not reach it.
            assertThat(node.stop()).isZero();
            assertThat(node.log().lines()).allMatch(line -> line.contains(" INFO "));
        }
    }

    @Test
    void aPlugInIsLoadedFromWeirClasspath(@TempDir Path directory) throws Exception {
        Path config = Files.writeString(directory.resolve("shout.yaml"), PluginJar.CONFIG);
        Program run = weir.with("run", "--log.level", "error", config.toString());

        assertThat(run.run().err()).contains("unknown processor 'shout'");
        assertThat(run.withVariable("WEIR_CLASSPATH", PluginJar.build(directory).toString())
                        .run()
                        .orThrow())
                .isEqualTo("hello!\n");
    }

    @Test
    void javaOptionsOverrideTheDefaults() throws Exception {
        Program tuned = weir.withVariable("WEIR_JAVA_OPTS", "-Xmx64m -XX:+UseParallelGC -XX:+PrintCommandLineFlags");

        Program.Result result = tuned.with("serve", "--help").run();

        assertThat(result.exitCode()).isZero();
        assertThat(result.out() + result.err()).contains("-XX:MaxHeapSize=67108864", "-XX:+UseParallelGC");
    }

    @Test
    void aPipelineHasNoPauseGoalForWhichItsHeapWouldShrink() throws Exception {
        Program.Result result = weir.withVariable("WEIR_JAVA_OPTS", "-XX:+PrintCommandLineFlags")
                .with("run", "--help")
                .run();

        assertThat(result.out() + result.err()).contains("-XX:+UseParallelGC").doesNotContain("MaxGCPauseMillis");
    }

    @Test
    void aChangedSourceIsBuiltAndABrokenOneIsReported() throws Exception {
        Path broken = copy.resolve("base/settings/src/main/java/dev/weir/settings/Broken.java");
        Files.writeString(broken, "not Java");
        Program.Result result = weir.with("--version").run();
        Files.delete(broken);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("Broken.java", "The build failed");
        assertThat(weir.with("--version").run().orThrow()).startsWith("weir ");
    }
}

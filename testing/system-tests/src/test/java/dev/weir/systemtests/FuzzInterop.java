package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs Jazzer on each parser. The corpus grows in {@code target/fuzz}, beside any input that fails. */
class FuzzInterop {
    @ParameterizedTest
    @CsvSource({
        "frames, dev.weir.broker.net.FramesFuzz, ''",
        "journal, dev.weir.log.lane.StoredFilesFuzz, .journal",
        "checkpoint, dev.weir.log.lane.StoredFilesFuzz, .checkpoint",
        "index, dev.weir.log.lane.StoredFilesFuzz, .index",
        "bloblang, dev.weir.systemtests.BloblangFuzz, ''"
    })
    void nothingIsFound(String name, String target, String argument) throws Exception {
        Path work = Checkout.root().resolve("target/fuzz/" + name);
        Path corpus = Files.createDirectories(work.resolve("corpus"));
        if (name.equals("bloblang")) {
            Files.writeString(
                    corpus.resolve("seed"),
                    "map m { root = this.a.(x -> x + 1) }\nlet v = [1, {\"k\": -2.5}]\nmeta k = @j | \"\\n\"\nroot.b = match this { _ => if $v.length() > 1 { this.apply(\"m\") } else { deleted() } }");
        }
        // The other modules' targets are beside the classes that they test.
        Path mine = Path.of(FuzzInterop.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Path below = Checkout.root().resolve("testing/system-tests").relativize(mine);
        String classPath = String.join(
                File.pathSeparator,
                System.getProperty("java.class.path"),
                Checkout.classPathOf("jazzer"),
                Checkout.root().resolve("server/log").resolve(below).toString(),
                Checkout.root().resolve("server/broker").resolve(below).toString());

        Program.Result result = Program.of(
                        Checkout.java(),
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        "com.code_intelligence.jazzer.Jazzer")
                .with(
                        "--target_class=" + target,
                        "--target_args=" + argument,
                        "--instrumentation_includes=dev.weir.**",
                        "--custom_hook_includes=dev.weir.**",
                        "--reproducer_path=" + work)
                .with("-artifact_prefix=" + work + "/", "-timeout=30", length(), corpus.toString())
                .run();

        Files.writeString(work.resolve("log"), result.err());
        assertThat(result.exitCode()).as("Jazzer's exit code; see %s/log", work).isZero();
        assertThat(result.err()).containsPattern("Done \\d{3,} runs");
    }

    /** A short run counts inputs, since on a slow machine loading the classes would use up a few seconds. */
    private static String length() {
        Integer seconds = Integer.getInteger("fuzz.seconds");
        return seconds == null ? "-runs=500" : "-max_total_time=" + seconds;
    }
}

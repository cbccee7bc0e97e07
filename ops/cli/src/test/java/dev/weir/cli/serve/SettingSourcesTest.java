package dev.weir.cli.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingSourcesTest {
    @TempDir
    Path directory;

    private Path file(String text, Charset charset) throws IOException {
        return Files.writeString(directory.resolve("weir.yaml"), text, charset);
    }

    private Map<String, String> read(String text, Charset charset) throws IOException {
        return SettingSources.read(file(text, charset), Map.of(), List.of()).overrides();
    }

    @Test
    void flagsBeatVariablesAndVariablesBeatTheFile() throws IOException {
        Path file = file("shards: 1\nrack: file\nlog_level: warn\n", UTF_8);
        Map<String, String> environment = Map.of("WEIR_SHARDS", "2", "WEIR_RACK", "variable");

        assertThat(SettingSources.read(file, environment, List.of("rack=a=b")).overrides())
                .isEqualTo(Map.of("shards", "2", "rack", "a=b", "log_level", "warn"));
    }

    @Test
    void variablesOfTheLauncherOfCommandsAndOfKubernetesAreNotSettings() {
        Map<String, String> environment = Stream.of(
                        "WEIR_BROKERS",
                        "WEIR_REGISTRY",
                        "WEIR_USER",
                        "WEIR_PASSWORD",
                        "WEIR_TOKEN",
                        "WEIR_CLASSPATH",
                        "WEIR_JAVA_OPTS",
                        "WEIR_PORT",
                        "WEIR_PORT_9092_TCP_ADDR",
                        "WEIR_KAFKA_SERVICE_HOST",
                        "WEIRD")
                .collect(Collectors.toMap(name -> name, name -> "x"));

        assertThat(SettingSources.read(null, environment, List.of()).overrides())
                .isEmpty();
    }

    @Test
    void everyProblemIsReportedWithItsSource() throws IOException {
        Path file = file("rack: a\nrack: b\nlog:\n  level: info\nshards: many\n", UTF_8);

        assertThatThrownBy(
                        () -> SettingSources.read(file, Map.of("WEIR_LOG_LEVL", "info"), List.of("fetch.max.bytes=1")))
                .hasMessage("""
                        %1$s:2: rack is already set at %1$s:1
                        %1$s:3: expected 'name: value'; no setting takes a list or a nested block
                        %1$s:5: shards cannot be 'many'; expected a whole number from 0 to 1024
                        environment variable WEIR_LOG_LEVL: unknown setting 'log_levl'; did you mean 'log_level'?
                        --set: unknown setting 'fetch.max.bytes'; did you mean 'fetch_max_bytes'?""".formatted(file));
    }

    @Test
    void filesFromAnyEditorReadAlike() throws IOException {
        Map<String, String> expected = Map.of("rack", "007", "shards", "2");

        assertThat(read((char) 0xfeff + "---\r\nrack: 007 # zone\r\n\r\nshards: '2'", UTF_8))
                .isEqualTo(expected);
        assertThat(read("rack: 007\nshards: 2\n", UTF_16)).isEqualTo(expected);
        assertThat(read("# nothing yet\n", UTF_8)).isEmpty();
        assertThat(read("---\n", UTF_8)).isEmpty();
        assertThat(read("rack: ~\n", UTF_8)).isEqualTo(Map.of("rack", ""));
    }

    @Test
    void aFileThatIsNotYamlSettingsIsRefused() {
        assertThatThrownBy(() -> read("shards=2\n", UTF_8))
                .hasMessageEndingWith(":1: expected lines of the form 'name: value'");
        assertThatThrownBy(() -> read("rack: a\n\tshards: 2\n", UTF_8)).hasMessageContaining(":2: not valid YAML");
        assertThatThrownBy(() -> read("rack: a\n---\nrack: b\n", UTF_8)).hasMessageContaining("single document");
        assertThatThrownBy(() -> read("rack: Zürich\n", ISO_8859_1)).hasMessageEndingWith("save it as UTF-8");
        assertThatThrownBy(() -> read("rack: " + "[".repeat(50_000) + "]".repeat(50_000), UTF_8))
                .hasMessageEndingWith(":1: nested over the limit of 100 levels");
    }
}

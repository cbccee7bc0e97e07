package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.weir.harness.Checkout;
import dev.weir.harness.MarkdownLinks;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The README, the pages under docs/ and the examples, as a reader would use them. */
class DocsTest {
    private static final Path ROOT = Checkout.root();
    private static final Pattern YAML = Pattern.compile("(?s)```ya?ml\n(.*?)```");

    private static List<Path> filesIn(String directory, String pattern) throws IOException {
        try (Stream<Path> tree = Files.walk(ROOT.resolve(directory))) {
            return tree.filter(file -> file.getFileName().toString().matches(pattern))
                    .toList();
        }
    }

    private static List<Path> pages() throws IOException {
        return Stream.concat(Stream.of(ROOT.resolve("README.md")), filesIn("docs", ".*\\.md").stream())
                .toList();
    }

    @Test
    void everyConfigOnAPageLints() throws IOException {
        int pipelines = 0;
        for (Path page : pages()) {
            for (MatchResult block :
                    YAML.matcher(Files.readString(page)).results().toList()) {
                String yaml = block.group(1);
                Map<?, ?> fields = (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(yaml);
                if (Stream.of("input", "buffer", "pipeline", "output").anyMatch(fields::containsKey)) {
                    assertThat(PipelineConfig.fromText(yaml).lint())
                            .as("%s:%n%s", page, yaml)
                            .isEmpty();
                    pipelines++;
                } else if (fields.containsKey("mapping")) {
                    assertThat(PipelineConfig.fromText(yaml).lintAsTemplate())
                            .as(yaml)
                            .isEmpty();
                } else if (fields.containsKey("image")) {
                    // Values for the Helm chart, which switches SASL on.
                    Map<Object, Object> settings = new HashMap<>((Map<?, ?>) fields.get("settings"));
                    settings.put("enable_sasl", true);
                    parseAsNodeSettings(settings, page);
                } else if (!isPrometheus(fields)) {
                    assertThatCode(() -> parseAsNodeSettings(fields, page))
                            .as(yaml)
                            .doesNotThrowAnyException();
                }
            }
        }
        assertThat(pipelines).isPositive();
    }

    private static boolean isPrometheus(Map<?, ?> fields) {
        return fields.containsKey("scrape_configs");
    }

    private static void parseAsNodeSettings(Map<?, ?> fields, Path page) {
        NodeSettings.parse(fields.entrySet().stream()
                .map(field -> new SettingAssignment(
                        field.getKey().toString(), field.getValue().toString(), new SettingSource(page.toString())))
                .toList());
    }

    @Test
    void everyExampleLints() throws IOException {
        assertThat(filesIn("examples", ".*(?<!_benthos_test)\\.yaml"))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(PipelineConfig.fromFile(file)
                                .defaultBrokers("127.0.0.1:9092")
                                .lint())
                        .isEmpty());
    }

    @Test
    void everyAlertNamesItsEntryInTheRunbook() throws IOException {
        String rules = Files.readString(ROOT.resolve("monitoring/alerts.yaml"));
        List<String> alerts = Pattern.compile("alert: (\\w+)")
                .matcher(rules)
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(Files.readAllLines(ROOT.resolve("docs/operating/runbook.md")))
                .filteredOn(line -> line.startsWith("## "))
                .extracting(line -> line.substring(3))
                .isNotEmpty()
                .isEqualTo(alerts);
        assertThat(rules)
                .containsSubsequence(alerts.stream()
                        .flatMap(name -> Stream.of(
                                "alert: " + name,
                                "runbook: docs/operating/runbook.md#" + name.toLowerCase(Locale.ROOT)))
                        .toList());
    }

    @Test
    void theIndexNamesEveryPage() throws IOException {
        Path docs = ROOT.resolve("docs");
        assertThat(Files.readString(docs.resolve("README.md")))
                .contains(filesIn("docs", "(?!README).*\\.md").stream()
                        .map(page -> "(" + docs.relativize(page) + ")")
                        .toList());
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        assertThat(MarkdownLinks.brokenIn(pages())).isEmpty();
    }
}

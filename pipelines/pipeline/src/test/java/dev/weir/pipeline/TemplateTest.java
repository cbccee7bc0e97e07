package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import io.prometheus.metrics.model.snapshots.UnknownSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Templates, and the mappings of metrics that they and configs have. */
class TemplateTest {
    private static final String SUFFIXED = """
            name: suffixed
            type: output
            summary: Appends a suffix.
            fields:
              - {name: suffix, type: string, default: "!"}
              - {name: times, type: int}
              - {name: tags, type: string, kind: list, default: []}
            mapping: |
              root.label = @label
              root.kept = "${NOT_A_VARIABLE}"
              root.processors = [{"mapping": "root = content() + %q".format(range(0, this.times).map_each(_ -> this.suffix).merge(this.tags).join(""))}]
            metrics_mapping: |
              root = if this == "output_sent" { $label + "_sent" }
            tests:
              - name: once
                config: {times: 1}
                expected: {label: "", kept: "${NOT_A_VARIABLE}", processors: [mapping: 'root = content() + "!"']}
            """;

    private final List<String> written = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    private ConfigLoader withComponents(ConfigLoader loader) {
        return loader.component(Component.input("two", "", Type.block(), (config, context) -> intake -> {
                    intake.submit(List.of(Message.of("a"))).get();
                    intake.submit(List.of(Message.of("b"))).get();
                }))
                .component(Component.output("kept", "", Type.string(), (config, context) -> new Output() {
                    @Override
                    public OutputPolicy policy() {
                        return OutputPolicy.of(OutputPolicy.Order.KEPT);
                    }

                    @Override
                    public void write(List<Message> batch) {
                        batch.forEach(message -> written.add(message.text()));
                    }
                }));
    }

    private ConfigLoader loader(String template, String config) throws IOException {
        return withComponents(PipelineConfig.fromText("input: {two: {}}\n" + config))
                .templateFile(Files.writeString(directory.resolve("template.yaml"), template));
    }

    private static Map<String, List<String>> countersOf(ConfigLoader loader) throws InterruptedException {
        PipelineConfig config = loader.load();
        try (Pipeline pipeline = config.start()) {
            assertThat(pipeline.awaitEnd()).isEmpty();
            Map<String, List<String>> counters = new HashMap<>();
            Pipeline.metricsOf(() -> List.of(pipeline), config.process().metricsMappings())
                    .collect()
                    .forEach(metric -> {
                        if (metric instanceof UnknownSnapshot counter) {
                            counters.put(
                                    counter.getMetadata().getName(),
                                    counter.getDataPoints().stream()
                                            .map(point -> point.getLabels() + " " + point.getValue())
                                            .toList());
                        }
                    });
            return counters;
        }
    }

    @Test
    void aTemplateExpandsWithItsDefaultsInsideTheProcessorsBesideIt() throws Exception {
        var counters = countersOf(
                loader(
                        SUFFIXED,
                        "output: {label: out, suffixed: {times: 2, tags: [x]}, processors: [mapping: root = content() + \"1\"]}"));

        assertThat(written).containsExactly("a1!!x", "b1!!x");
        assertThat(counters)
                .containsEntry("out_sent", List.of("{label=\"out\",path=\"root.output\"} 2.0"))
                .containsKey("input_received")
                .doesNotContainKey("output_sent");
    }

    @Test
    void metricsAreRenamedDeletedAndAddedUp() throws Exception {
        var counters = countersOf(loader(SUFFIXED, """
                pipeline: {processors: [noop: {}, noop: {}]}
                output: {kept: ""}
                metrics:
                  mapping: |
                    meta = deleted()
                    meta team = "a b"
                    root = if this == "processor_received" { "seen.all" } else { deleted() }
                """));

        assertThat(counters).isEqualTo(Map.of("seen_all", List.of("{team=\"a b\"} 4.0")));
    }

    @Test
    void lintNamesWhatIsWrongWithTheFieldsOfATemplate() throws IOException {
        assertThat(loader(SUFFIXED, "output: {suffixed: {times: many, sufix: a}}")
                        .lint())
                .extracting(Problem::message)
                .containsExactly(
                        "times: expected a whole number", "unknown field 'sufix' in suffixed; did you mean 'suffix'?");
    }

    @Test
    void aTemplateThatUsesItselfOrATakenNameIsRefused() throws IOException {
        String endless = "{name: again, type: processor, mapping: 'root.try = [{\"again\": {}}, {\"again\": {}}]'}";
        assertThat(loader(endless, "output: {kept: ''}\npipeline: {processors: [again: {}]}")
                        .lint())
                .extracting(Problem::message)
                .containsExactly("the template again expands without end");
        assertThat(loader("{name: noop, type: processor, mapping: root = this}", "output: {kept: ''}")
                        .lint())
                .extracting(Problem::message)
                .containsExactly("there is already a component named noop");
    }

    @Test
    void aTemplatesOwnTestsAreRun() {
        assertThat(withComponents(PipelineConfig.fromText(SUFFIXED)).lintAsTemplate())
                .isEmpty();
        assertThat(withComponents(PipelineConfig.fromText(SUFFIXED.replace("{times: 1}", "{times: 2}")))
                        .lintAsTemplate())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("in the test 'once'", "!!"));
    }
}

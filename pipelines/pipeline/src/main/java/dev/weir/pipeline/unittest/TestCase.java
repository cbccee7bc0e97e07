package dev.weir.pipeline.unittest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ParseContext;
import dev.weir.pipeline.yaml.ConfigLocation;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.pipeline.yaml.YamlValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One entry of {@code tests}. Files are named from {@code directory}. A mistake in it that only running can find is an
 * {@link IllegalArgumentException}.
 */
public record TestCase(Config config, Path directory) {
    private static final Field<Optional<String>> CONTENT = OutputConditions.text("content");
    private static final Field<Optional<YamlNode>> JSON_CONTENT =
            Field.optional("json_content", OutputConditions.YAML, "");
    private static final Field<Optional<String>> FILE_CONTENT = OutputConditions.text("file_content");
    private static final Field<Map<String, YamlNode>> METADATA =
            Field.withDefault("metadata", Type.mapOf(OutputConditions.YAML), "{}", "");
    private static final Type<List<Config>> BATCH =
            Type.listOf(Type.block(CONTENT, JSON_CONTENT, FILE_CONTENT, METADATA));

    private static final Field<String> NAME = Field.required("name", Type.string(), "");
    private static final Field<Map<String, String>> ENVIRONMENT =
            Field.withDefault("environment", Type.mapOf(Type.string()), "{}", "");
    private static final Field<String> TARGET =
            Field.withDefault("target_processors", Type.string(), "/pipeline/processors", "");
    private static final Field<Optional<String>> TARGET_MAPPING = OutputConditions.text("target_mapping");
    private static final Field<Map<String, YamlNode>> MOCKS =
            Field.withDefault("mocks", Type.mapOf(OutputConditions.YAML), "{}", "");
    private static final Field<List<Config>> INPUT_BATCH = Field.withDefault("input_batch", BATCH, "[]", "");
    private static final Field<List<List<Config>>> INPUT_BATCHES =
            Field.withDefault("input_batches", Type.listOf(BATCH), "[]", "");
    private static final Field<List<List<Config>>> OUTPUT_BATCHES =
            Field.withDefault("output_batches", Type.listOf(Type.listOf(OutputConditions.CONDITIONS)), "[]", "");

    private static final Type<List<Config>> TESTS = Type.listOf(
            Type.block(NAME, ENVIRONMENT, TARGET, TARGET_MAPPING, MOCKS, INPUT_BATCH, INPUT_BATCHES, OUTPUT_BATCHES));
    private static final List<String> RESOURCE_LISTS = Stream.of(
                    ComponentKind.PROCESSOR, ComponentKind.CACHE, ComponentKind.RATE_LIMIT)
            .map(ComponentKind::resourcesField)
            .toList();

    /** The tests in a file's YAML. Mistakes are among the reading's findings. */
    public static List<TestCase> allIn(YamlNode root, Path directory, ParseContext parsing) {
        return YamlTrees.find(root, "/tests")
                .flatMap(tests -> TESTS.shape().read(tests, "tests", parsing))
                .orElse(List.of())
                .stream()
                .map(config -> new TestCase(config, directory))
                .toList();
    }

    public String name() {
        return config.get(NAME);
    }

    public Map<String, String> environment() {
        return config.get(ENVIRONMENT);
    }

    /** The file that holds the processors, if that is not the test's config. */
    public Optional<Path> targetFile() {
        int hash = config.get(TARGET).indexOf('#');
        return hash > 0 ? Optional.of(directory.resolve(config.get(TARGET).substring(0, hash))) : Optional.empty();
    }

    public boolean needsConfig() {
        return config.get(TARGET_MAPPING).isEmpty();
    }

    /**
     * Turns a config, and its resource files after it, into the same with only the target as its processors. Inputs and
     * outputs are left out, so they need be neither reachable nor supported.
     */
    public List<YamlNode> narrow(List<YamlNode> files) {
        List<YamlNode> mocked = files;
        for (Map.Entry<String, YamlNode> mock : config.get(MOCKS).entrySet()) {
            boolean appends = mock.getKey().endsWith("/-");
            YamlNode old = find(mocked, appends ? mock.getKey().replaceFirst("/-$", "") : mock.getKey());
            YamlNode substitute = appends ? YamlTrees.appended(old, mock.getValue()) : mock.getValue();
            mocked = mocked.stream()
                    .map(file -> YamlTrees.replace(file, old, substitute))
                    .toList();
        }
        List<YamlNode> narrowed =
                new ArrayList<>(mocked.stream().map(TestCase::resourcesOf).toList());
        YamlNode pipeline = YamlTrees.blockOf("processors", processorsIn(mocked));
        narrowed.set(0, YamlTrees.with(narrowed.get(0), "pipeline", pipeline));
        YamlTrees.find(mocked.get(0), "/error_handling")
                .ifPresent(block -> narrowed.set(0, YamlTrees.with(narrowed.get(0), "error_handling", block)));
        return narrowed;
    }

    /** Returns what was not as expected. */
    public List<String> run(Processor processor, ByteBudget expansions) throws InterruptedException {
        List<List<Config>> inputs = new ArrayList<>(List.of(config.get(INPUT_BATCH)));
        inputs.addAll(config.get(INPUT_BATCHES));
        List<List<Message>> actual = new ArrayList<>();
        for (List<Config> input : inputs) {
            ProcessingAttempt attempt = new ProcessingAttempt(expansions);
            actual.addAll(
                    attempt.run(processor, input.stream().map(this::messageOf).toList()));
            attempt.conclude(true);
            attempt.settleAt(0);
        }
        actual.removeIf(List::isEmpty);
        List<List<Config>> expected = config.get(OUTPUT_BATCHES);
        List<Integer> expectedSizes = expected.stream().map(List::size).toList();
        if (!expectedSizes.equals(actual.stream().map(List::size).toList())) {
            return List.of("expected batches of the sizes " + expectedSizes + ", but got " + actual);
        }
        List<String> failures = new ArrayList<>();
        for (int batch = 0; batch < actual.size(); batch++) {
            for (int index = 0; index < actual.get(batch).size(); index++) {
                Message message = actual.get(batch).get(index);
                String flag = message.error() == null ? "" : " (flagged: " + message.error() + ")";
                for (String failure : check(expected.get(batch).get(index), message)) {
                    failures.add("batch %d, message %d: %s%s".formatted(batch, index, failure, flag));
                }
            }
        }
        return failures;
    }

    private List<String> check(Config conditions, Message message) {
        try {
            return new OutputConditions(conditions, directory).failuresOf(message);
        } catch (BloblangException e) {
            return List.of(e.reason());
        }
    }

    private YamlNode processorsIn(List<YamlNode> files) {
        YamlNode target = config.get(TARGET_MAPPING)
                .map(directory::resolve)
                .map(TestCase::mappingFrom)
                .orElseGet(() -> find(files, config.get(TARGET).replaceFirst("^.*#", "")));
        List<YamlNode> processors = target instanceof YamlNode.Sequence list ? list.items() : List.of(target);
        return new YamlNode.Sequence(
                target.place(),
                processors.stream().map(processor -> asUsed(processor, files)).toList());
    }

    /** Through {@code from}, so that its imports are found from its own directory. */
    private static YamlNode mappingFrom(Path file) {
        return YamlTrees.blockOf(
                "mapping",
                new YamlNode.Scalar(
                        ConfigLocation.of(file.toString()), "from " + Json.toText(Json.write(file.toString()))));
    }

    /** A resource stays where it is defined, and is referred to. */
    private static YamlNode asUsed(YamlNode processor, List<YamlNode> files) {
        boolean isResource = files.stream()
                .flatMap(file -> YamlTrees.find(file, "/" + ComponentKind.PROCESSOR.resourcesField()).stream())
                .anyMatch(list -> YamlTrees.childrenOf(list).containsValue(processor));
        return isResource
                ? YamlTrees.blockOf("resource", new YamlNode.Scalar(processor.place(), YamlTrees.labelOf(processor)))
                : processor;
    }

    private static YamlNode find(List<YamlNode> files, String target) {
        return files.stream()
                .flatMap(file -> YamlTrees.find(file, target).stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the config has nothing " + (target.startsWith("/") ? "at " : "labelled ") + target));
    }

    private static YamlNode resourcesOf(YamlNode file) {
        Map<String, YamlNode.Entry> kept =
                new LinkedHashMap<>(file instanceof YamlNode.Block block ? block.entries() : Map.of());
        kept.keySet().retainAll(RESOURCE_LISTS);
        return new YamlNode.Block(file.place(), kept);
    }

    private Message messageOf(Config input) {
        byte[] content = input.get(JSON_CONTENT)
                .map(OutputConditions::jsonOf)
                .or(() -> input.get(FILE_CONTENT).map(file -> OutputConditions.read(directory.resolve(file))))
                .orElse(input.get(CONTENT).orElse("").getBytes(UTF_8));
        Map<String, Object> metadata = new HashMap<>();
        input.get(METADATA)
                .forEach((name, node) -> metadata.put(name, requireNonNullElse(YamlValues.valueOf(node), "")));
        return Message.of(content, metadata);
    }
}

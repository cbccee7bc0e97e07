package dev.weir.pipeline.assembly;

import static java.util.Objects.requireNonNullElse;

import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.BloblangShape;
import dev.weir.pipeline.schema.BlockShape;
import dev.weir.pipeline.schema.ComponentCatalog;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentShape;
import dev.weir.pipeline.schema.ComponentSpec;
import dev.weir.pipeline.schema.FieldShape;
import dev.weir.pipeline.schema.NodeShape;
import dev.weir.pipeline.schema.ParseContext;
import dev.weir.pipeline.schema.TemplateShape;
import dev.weir.pipeline.schema.TextShape;
import dev.weir.pipeline.yaml.LintProblems;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.pipeline.yaml.YamlValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A file given with {@code -t}, which declares a component as a mapping from its own fields to the config of another. */
public record TemplateFile(ComponentSpec declaration, TemplateShape shape, List<Config> tests) {
    private static final Type<YamlNode> ANY = new Type<>(new NodeShape());

    private static final Field<String> NAME = Field.required("name", Type.string(), "");
    private static final Field<String> TYPE = Field.required(
            "type",
            Type.choice(
                    "string", "string_enum", "string_annotated_enum", "int", "float", "bool", "bloblang", "unknown"),
            "");
    private static final Field<String> KIND =
            Field.withDefault("kind", Type.choice("scalar", "list", "map"), "scalar", "");
    private static final Field<YamlNode> DEFAULT = Field.withDefault("default", ANY, "", "");
    private static final Field<YamlNode> OPTIONS = Field.withDefault("options", ANY, "[]", "");
    private static final Field<List<Config>> FIELDS = Field.withDefault(
            "fields",
            Type.listOf(Type.block(NAME, TYPE, KIND, DEFAULT, OPTIONS, prose("description"), prose("advanced"))),
            "[]",
            "");

    private static final Field<String> LABEL = Field.withDefault("label", Type.string(), "", "");
    private static final Field<YamlNode> CONFIG = Field.withDefault("config", ANY, "{}", "");
    private static final Field<Optional<YamlNode>> EXPECTED = Field.optional("expected", ANY, "");
    private static final Field<List<Config>> TESTS =
            Field.withDefault("tests", Type.listOf(Type.block(NAME, LABEL, CONFIG, EXPECTED)), "[]", "");

    private static final Field<ComponentKind> COMPONENT_TYPE =
            Field.required("type", Type.choice(ComponentKind.class), "");

    /** It may well hold {@code ${! }}, as text for the config that it makes. */
    private static final Field<Mapping> MAPPING = Field.required("mapping", new Type<>(BloblangShape.TEMPLATE), "");

    private static final Field<String> METRICS_MAPPING = Field.withDefault(
            "metrics_mapping",
            Type.string().convert(source -> {
                if (!source.isBlank()) {
                    TemplateShape.compileMetricsMapping(source, "");
                }
                return source;
            }),
            "",
            "");

    private static final Type<TemplateFile> FILE = Type.block(
                    NAME,
                    COMPONENT_TYPE,
                    FIELDS,
                    MAPPING,
                    METRICS_MAPPING,
                    TESTS,
                    prose("status"),
                    prose("categories"),
                    prose("summary"),
                    prose("description"))
            .convert(TemplateFile::of);

    /** Adds it to the catalog. Empty if there were errors, which are then among the findings. */
    public static Optional<TemplateFile> declare(
            YamlNode root, ComponentCatalog catalog, ParseContext parsing, LintProblems lint) {
        Optional<TemplateFile> template = FILE.shape().read(root, "root", parsing);
        if (template.isPresent() && !catalog.addTemplate(template.get().declaration)) {
            lint.error(
                    root.place(),
                    "there is already a component named "
                            + template.get().declaration.name());
        }
        return template;
    }

    /** Each test's config must expand to one that lints, and to what it expects. */
    public void test(Supplier<ParseContext> contexts, LintProblems lint) {
        for (Config test : tests) {
            ParseContext parsing = contexts.get();
            shape.expand(test.get(CONFIG), test.get(LABEL), "root." + declaration.name(), parsing)
                    .ifPresent(made -> {
                        new ComponentShape(declaration.kind()).read(made, "root." + declaration.name(), parsing);
                        String actual = Json.toText(YamlValues.valueOf(made));
                        test.get(EXPECTED)
                                .filter(expected -> !Json.toText(YamlValues.valueOf(expected))
                                        .equals(actual))
                                .ifPresent(expected -> lint.error(
                                        expected.place(),
                                        "in the test '%s' the template gives %s".formatted(test.get(NAME), actual)));
                    });
        }
    }

    private static Field<Optional<YamlNode>> prose(String name) {
        return Field.optional(name, ANY, "");
    }

    private static TemplateFile of(Config file) {
        List<FieldShape> fields = new ArrayList<>();
        Map<String, YamlNode> defaults = new HashMap<>();
        for (Config field : file.get(FIELDS)) {
            fields.add(new FieldShape(field.get(NAME), typeOf(field).shape(), FieldShape.Use.REQUIRED, "", ""));
            if (field.isSet(DEFAULT)) {
                defaults.put(field.get(NAME), field.get(DEFAULT));
            }
        }
        var shape = new TemplateShape(new BlockShape(fields), defaults, file.get(MAPPING), file.get(METRICS_MAPPING));
        return new TemplateFile(
                new ComponentSpec(file.get(COMPONENT_TYPE), file.get(NAME), "", shape), shape, file.get(TESTS));
    }

    private static Type<?> typeOf(Config field) {
        Type<?> element = switch (field.get(TYPE)) {
            case "string" -> new Type<>(TextShape.INTERPOLATED);
            case "int" -> Type.string().convert(TemplateFile::wholeNumber);
            case "float" -> Type.decimal();
            case "bool" -> Type.bool();
            case "bloblang" -> new Type<>(BloblangShape.TEMPLATE).convert(Mapping::toString);
            case "unknown" -> ANY.convert(node -> requireNonNullElse(YamlValues.valueOf(node), ""));
            default -> Type.choice(optionsIn(field.get(OPTIONS)));
        };
        return switch (field.get(KIND)) {
            case "list" -> Type.listOf(element);
            case "map" -> Type.mapOf(element);
            default -> element;
        };
    }

    private static long wholeNumber(String text) {
        return Long.parseLong(ConfigFields.require(text, text.matches("-?\\d{1,18}"), "expected a whole number"));
    }

    private static String[] optionsIn(YamlNode options) {
        Object value = YamlValues.valueOf(options);
        Collection<?> words = value instanceof Map<?, ?> annotated
                ? annotated.keySet()
                : value instanceof List<?> list ? list : List.of();
        return ConfigFields.require(words, !words.isEmpty(), "an enum needs options").stream()
                .map(String::valueOf)
                .toArray(String[]::new);
    }
}

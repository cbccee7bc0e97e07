package dev.weir.connectors.schemas;

import static dev.weir.schemas.JsonForm.Option.DEFAULT_VALUES;
import static dev.weir.schemas.JsonForm.Option.DISCARD_UNKNOWN;
import static dev.weir.schemas.JsonForm.Option.ENUM_NUMBERS;
import static dev.weir.schemas.JsonForm.Option.PROTO_NAMES;
import static java.util.stream.Collectors.joining;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.parser.SchemaParser;
import dev.weir.schemas.protobuf.ProtobufSchema;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The processor {@code protobuf}. */
final class ProtobufProcessor {
    static final Field<Boolean> USE_PROTO_NAMES = Field.withDefault(
            "use_proto_names", Type.bool(), "false", "Name fields as the schema does, and not in lowerCamelCase.");
    static final Field<Boolean> USE_ENUM_NUMBERS =
            Field.withDefault("use_enum_numbers", Type.bool(), "false", "Write an enum as its number.");
    static final Field<Boolean> EMIT_UNPOPULATED = Field.withDefault(
            "emit_unpopulated",
            Type.bool(),
            "false",
            "Write zeros, empty strings and empty lists too. A field that can be absent, and is, stays out.");
    static final Map<Field<Boolean>, JsonForm.Option> PRINTING =
            Map.of(USE_PROTO_NAMES, PROTO_NAMES, USE_ENUM_NUMBERS, ENUM_NUMBERS, EMIT_UNPOPULATED, DEFAULT_VALUES);

    private static final Field<String> OPERATOR =
            Field.required("operator", Type.choice("to_json", "from_json"), "The direction.");
    private static final Field<String> MESSAGE =
            Field.required("message", Type.string(), "The message's name, with its package.");
    private static final Field<Boolean> DISCARD = Field.withDefault(
            "discard_unknown",
            Type.bool(),
            "false",
            "Drop a field of the JSON that the message lacks, which is otherwise an error.");
    private static final Field<List<String>> IMPORT_PATHS = Field.withDefault(
            "import_paths",
            Type.listOf(Type.string()),
            "[]",
            "Directories, all of whose `.proto` files are read when the pipeline starts, or single files. The default is the working directory.");

    static final Component COMPONENT = Component.processor(
            "protobuf",
            "Converts between Protobuf and its standard JSON, by `.proto` files in the syntax proto2 or proto3.",
            Type.block(
                    OPERATOR,
                    MESSAGE,
                    IMPORT_PATHS,
                    DISCARD,
                    USE_PROTO_NAMES,
                    USE_ENUM_NUMBERS,
                    EMIT_UNPOPULATED,
                    Field.unsupported("bsr", "Save the files, and name them in import_paths.")),
            (config, context) -> {
                RecordCodec codec = codecOf(config);
                boolean toJson = config.get(OPERATOR).equals("to_json");
                return Processor.forEach(message -> message.withBytes(
                        toJson ? codec.toJson(ByteBuffer.wrap(message.bytes())) : codec.fromJson(message.bytes())));
            });

    private ProtobufProcessor() {}

    private static RecordCodec codecOf(Config config) throws IOException {
        List<String> roots = config.get(IMPORT_PATHS).isEmpty() ? List.of(".") : config.get(IMPORT_PATHS);
        Map<String, String> files = new TreeMap<>();
        for (String root : roots) {
            readInto(files, Path.of(root));
        }
        // One file that imports all the others lets an Any hold a message of any of them.
        String imports = files.keySet().stream()
                .map(name -> "import " + ProtobufSchema.quoted(name) + ";")
                .collect(joining("\n", "syntax = \"proto3\";\n", ""));
        ProtobufSchema schema = (ProtobufSchema) SchemaParser.parse(SchemaFormat.PROTOBUF, imports, files);
        Set<JsonForm.Option> options = RegistryFields.chosen(config, PRINTING);
        options.addAll(RegistryFields.chosen(config, Map.of(DISCARD, DISCARD_UNKNOWN)));
        return schema.codec(
                schema.visibleMessage(config.get(MESSAGE))
                        .orElseThrow(() -> new IOException("none of the %d .proto files in %s has the message '%s'"
                                .formatted(files.size(), String.join(", ", roots), config.get(MESSAGE)))),
                new JsonForm(options));
    }

    private static void readInto(Map<String, String> files, Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            files.putIfAbsent(root.getFileName().toString(), SchemaFields.read(root));
            return;
        }
        try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : tree.filter(path -> path.toString().endsWith(".proto") && Files.isRegularFile(path))
                    .toList()) {
                String name = root.relativize(file).toString().replace(File.separatorChar, '/');
                // Kubernetes keeps a second copy of a mounted file in a hidden directory.
                if (!name.startsWith(".")) {
                    files.putIfAbsent(name, SchemaFields.read(file));
                }
            }
        }
    }
}

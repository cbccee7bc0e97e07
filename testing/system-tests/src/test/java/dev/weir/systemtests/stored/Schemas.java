package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.WeirProcess;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.HttpRegistryTransport;
import dev.weir.schemas.client.RegistryClient;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Two versions of a subject in the registry. */
final class Schemas implements Content {
    private static List<SchemaText> versionsOf(String name) {
        String record = "{\"type\":\"record\",\"name\":\"%s\",\"fields\":[{\"name\":\"n\",\"type\":\"%s\"}]}";
        return Stream.of("int", "long")
                .map(type -> new SchemaText(SchemaFormat.AVRO, record.formatted(name, type)))
                .toList();
    }

    @Override
    public void write(Node node, String name) throws Exception {
        RegistryClient registry = registryOf(node);
        versionsOf(name).forEach(schema -> registry.register(name + "-value", schema, false));
    }

    @Override
    public void check(Node node, String name) throws Exception {
        RegistryClient registry = registryOf(node);
        int firstId = name.equals(CHECKPOINTED) ? 1 : 3;
        for (int index = 0; index < 2; index++) {
            SchemaText schema = versionsOf(name).get(index);
            assertThat(registry.version(name + "-value", index + 1).schema()).isEqualTo(schema);
            assertThat(registry.schemaById(firstId + index)).isEqualTo(schema);
        }
    }

    private static RegistryClient registryOf(Node node) {
        return Node.soon()
                .ignoreExceptions()
                .until(
                        () -> {
                            var registry = new RegistryClient(new HttpRegistryTransport(
                                    WeirProcess.httpUrl(node.process) + "/registry", Optional.empty(), Map.of()));
                            // The port opens a moment after the node has begun to serve.
                            var unused = registry.subjects();
                            return registry;
                        },
                        Objects::nonNull);
    }
}

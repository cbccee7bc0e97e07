package dev.weir.cli.schema;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.Printable;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.RegistryClient;
import dev.weir.schemas.client.SubjectVersion;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Print a schema. With --format json, also its type and its references.",
        footer = {
            "  weir schema get orders-value",
            "  weir schema get orders-value --schema-version 1",
            "  weir schema get --id 7"
        })
final class GetSchema extends RegistryCommand {
    @Parameters(arity = "0..1", paramLabel = "SUBJECT", description = "The subject.")
    @Nullable
    String subject;

    @Option(names = "--schema-version", paramLabel = "N", description = "Its version (default: the newest).")
    int version = SubjectVersion.LATEST;

    @Option(names = "--id", paramLabel = "ID", description = "The schema with this id, in place of a subject.")
    @Nullable
    Integer id;

    GetSchema(Terminal terminal) {
        super(terminal);
    }

    @Override
    CommandOutput run(RegistryClient registry) {
        if (subject != null && id == null) {
            return new Printed(registry.version(subject, version).schema());
        } else if (subject == null && id != null && version == SubjectVersion.LATEST) {
            return new Printed(registry.schemaById(id));
        }
        throw CommandFailure.usage("Give either a subject, with any --schema-version, or --id");
    }

    private record Printed(SchemaText schema) implements CommandOutput {
        @Override
        public List<String> lines() {
            return schema.text().lines().map(Printable::escape).toList();
        }

        @Override
        public Object json() {
            return new TreeMap<>(Map.of(
                    "type",
                    TableOutput.word(schema.format()),
                    "schema",
                    schema.text(),
                    "references",
                    schema.references().stream()
                            .map(each -> new TreeMap<>(
                                    Map.of("name", each.name(), "subject", each.subject(), "version", each.version())))
                            .toList()));
        }
    }
}

package dev.weir.cli.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaLimits;
import dev.weir.schemas.SchemaReference;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.RegistryClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that read a schema from a file. */
abstract class OfferSchema extends RegistryCommand {
    private static final Pattern REFERENCE = Pattern.compile("([^=]+)=(.+):(\\d{1,9})");
    private static final Map<String, SchemaFormat> BY_EXTENSION =
            Map.of("avsc", SchemaFormat.AVRO, "proto", SchemaFormat.PROTOBUF);

    @Parameters(index = "0", paramLabel = "SUBJECT", description = "The subject, such as orders-value.")
    String subject = "";

    @Parameters(index = "1", paramLabel = "FILE", description = "The schema, or - for standard input.")
    Path file = Path.of("-");

    @Option(
            names = "--type",
            paramLabel = "avro|protobuf|json",
            description = "Its format, which .avsc and .proto imply.")
    @Nullable
    SchemaFormat type;

    @Option(
            names = "--reference",
            paramLabel = "NAME=SUBJECT:VERSION",
            description = "A schema that it needs, by the name that it uses; may be repeated.")
    List<String> references = new ArrayList<>();

    OfferSchema(Terminal terminal) {
        super(terminal);
    }

    final SchemaText read() {
        SchemaFormat chosen = type != null
                ? type
                : BY_EXTENSION.get(file.toString().replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT));
        if (chosen == null) {
            throw CommandFailure.usage("Give --type avro, protobuf or json, since the file's name does not tell");
        }
        try (InputStream in = file.toString().equals("-") ? terminal.in() : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(SchemaLimits.MAX_BYTES + 1);
            if (bytes.length > SchemaLimits.MAX_BYTES) {
                throw CommandFailure.usage("The schema is larger than " + SchemaLimits.MAX_BYTES + " bytes");
            }
            String text =
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
            return new SchemaText(
                    chosen,
                    text,
                    references.stream().map(OfferSchema::referenceOf).toList());
        } catch (CharacterCodingException e) {
            throw CommandFailure.usage(file + " is not in UTF-8");
        } catch (IOException e) {
            throw CommandFailure.unreadable(file, e);
        }
    }

    private static SchemaReference referenceOf(String text) {
        Matcher parts = REFERENCE.matcher(text);
        if (!parts.matches()) {
            throw CommandFailure.usage("--reference cannot be '" + text + "'; expected NAME=SUBJECT:VERSION");
        }
        return new SchemaReference(parts.group(1), parts.group(2), Integer.parseInt(parts.group(3)));
    }

    @Command(
            name = "create",
            description = "Register a schema as a subject's next version, unless the subject has it already.",
            footer = {
                "  weir schema create orders-value order.avsc",
                "  weir schema create orders-value order.proto --reference money.proto=money:1"
            })
    static final class Create extends OfferSchema {
        Create(Terminal terminal) {
            super(terminal);
        }

        @Override
        CommandOutput run(RegistryClient registry) {
            SchemaText schema = read();
            int id = registry.register(subject, schema, false);
            return new TableOutput("subject", "version", "id")
                    .row(subject, registry.lookUp(subject, schema, false).version(), id);
        }
    }

    @Command(
            name = "check",
            description = "Say whether a subject would take a schema, and fail with the reasons if not.",
            footer = "  weir schema check orders-value order.avsc")
    static final class Check extends OfferSchema {
        Check(Terminal terminal) {
            super(terminal);
        }

        @Override
        CommandOutput run(RegistryClient registry) {
            List<String> reasons = registry.incompatibilities(subject, read());
            if (!reasons.isEmpty()) {
                throw CommandFailure.of(reasons);
            }
            return new TableOutput("subject", "compatible").row(subject, true);
        }
    }
}

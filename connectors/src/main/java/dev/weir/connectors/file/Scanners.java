package dev.weir.connectors.file;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.BufferedInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The fields that choose a {@link Scanner}: Benthos's {@code scanner} block, and its older {@code codec} string. */
final class Scanners {
    private static final String MAX_LINE = "16MiB";
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    /** A scanner that is yet to be told the input's {@code max_buffer}. */
    private interface Choice {
        Scanner within(SizeLimit limit);
    }

    private static final Field<String> LINE_DELIMITER =
            Field.withDefault("custom_delimiter", Type.string(), "", "In place of a line break.");
    private static final Field<Long> MAX_BUFFER_SIZE =
            Field.withDefault("max_buffer_size", Type.size(), MAX_LINE, "A longer line is an error.");
    private static final Field<Boolean> OMIT_EMPTY =
            Field.withDefault("omit_empty", Type.bool(), "true", "Whether blank lines are skipped.");
    private static final Field<Optional<Choice>> LINES = Field.optional(
            "lines",
            Type.block(LINE_DELIMITER, MAX_BUFFER_SIZE, OMIT_EMPTY)
                    .<Choice>convert(config -> unused -> new LineScanner(
                            config.get(LINE_DELIMITER),
                            new SizeLimit(config.get(MAX_BUFFER_SIZE), "max_buffer_size"),
                            !config.get(OMIT_EMPTY))),
            "A message for each line. This is the default.");

    private static final Field<Optional<String>> CSV_DELIMITER =
            Field.optional("custom_delimiter", Type.string(), "In place of a comma.");
    private static final Field<Boolean> PARSE_HEADER_ROW =
            Field.withDefault("parse_header_row", Type.bool(), "true", "Whether the first row names the columns.");
    private static final Field<Boolean> LAZY_QUOTES =
            Field.withDefault("lazy_quotes", Type.bool(), "false", "Accept text after a closing quote.");
    private static final Field<Boolean> CONTINUE_ON_ERROR = Field.withDefault(
            "continue_on_error", Type.bool(), "false", "Flag a row with the wrong number of fields, and go on.");
    private static final Field<Optional<Choice>> CSV = Field.optional(
            "csv",
            Type.block(CSV_DELIMITER, PARSE_HEADER_ROW, LAZY_QUOTES, CONTINUE_ON_ERROR)
                    .<Choice>convert(config -> limit -> new CsvScanner(
                            config.get(CSV_DELIMITER).orElse(","),
                            config.get(PARSE_HEADER_ROW),
                            config.get(LAZY_QUOTES),
                            config.get(CONTINUE_ON_ERROR),
                            limit)),
            "A message for each row, with its number from 0 in the metadata `csv_row`.");

    private static final Field<Optional<Choice>> TO_THE_END = Field.optional(
            "to_the_end", Type.block().<Choice>convert(config -> Scanners::whole), "One message for the whole stream.");

    private static final List<Field<Optional<Choice>>> SUPPORTED = List.of(LINES, CSV, TO_THE_END);
    private static final Field<Optional<Choice>> SCANNER =
            Field.optional("scanner", scannerBlock(), "How to cut the data into messages.");
    private static final Field<Optional<String>> CODEC = Field.optional(
            "codec",
            Type.string().convert(codec -> {
                ofCodec(codec, new SizeLimit(0, ""));
                return codec;
            }),
            "The older way to say that: `lines`, `all-bytes`, `csv`, `csv:X` or `delim:X`, each also after `gzip/`.");
    private static final Field<Long> MAX_BUFFER = Field.withDefault(
            "max_buffer",
            Type.size(),
            MAX_LINE,
            "The longest line, CSV row or whole stream that makes one message. `scanner.lines` has its own.");

    static final List<Field<?>> FIELDS = List.of(SCANNER, CODEC, MAX_BUFFER, InputPolicy.AUTO_REPLAY_NACKS);

    private Scanners() {}

    private static Type<Choice> scannerBlock() {
        List<Field<?>> fields = new ArrayList<>(SUPPORTED);
        Stream.of(
                        "avro",
                        "chunker",
                        "decompress",
                        "json_array",
                        "json_documents",
                        "re_match",
                        "skip_bom",
                        "switch",
                        "tar")
                .map(name -> Field.optional(
                        name, Type.mapOf(Type.string()).convert(unused -> unsupported(name)), "Not supported."))
                .forEach(fields::add);
        return Type.block(fields).convert(config -> {
            List<Choice> chosen = SUPPORTED.stream()
                    .flatMap(field -> config.get(field).stream())
                    .toList();
            if (chosen.size() != 1) {
                throw new IllegalArgumentException("give exactly one of lines, csv and to_the_end");
            }
            return chosen.get(0);
        });
    }

    private static Scanner unsupported(String name) {
        throw new IllegalArgumentException("'" + name + "' is not supported; Weir reads lines, CSV and whole files");
    }

    static Scanner of(Config config) {
        SizeLimit limit = new SizeLimit(config.get(MAX_BUFFER), "max_buffer");
        return config.get(CODEC)
                .map(codec -> ofCodec(codec, limit))
                .or(() -> config.get(SCANNER).map(choice -> choice.within(limit)))
                .orElseGet(() -> new LineScanner("", limit));
    }

    private static Scanner ofCodec(String codec, SizeLimit limit) {
        if (codec.startsWith("gzip/")) {
            Scanner inner = ofCodec(codec.substring("gzip/".length()), limit);
            return (in, sink) -> inner.scan(new BufferedInputStream(new GZIPInputStream(in)), sink);
        }
        String argument = codec.substring(codec.indexOf(':') + 1);
        if (codec.startsWith("delim:") && !argument.isEmpty()) {
            return new LineScanner(argument, limit);
        }
        if (codec.startsWith("csv:") && !argument.isEmpty()) {
            return new CsvScanner(argument, true, false, false, limit);
        }
        return switch (codec) {
            case "lines" -> new LineScanner("", limit);
            case "csv" -> new CsvScanner(",", true, false, false, limit);
            case "all-bytes" -> whole(limit);
            default -> unsupported(codec);
        };
    }

    private static Scanner whole(SizeLimit limit) {
        return (in, sink) -> {
            byte[] bytes = in.readNBytes((int) Math.min(limit.bytes(), LARGEST_ARRAY));
            if (in.read() >= 0) {
                throw limit.exceededBy("it");
            }
            sink.accept(Message.of(bytes));
        };
    }
}

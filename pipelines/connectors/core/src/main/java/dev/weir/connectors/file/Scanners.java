package dev.weir.connectors.file;

import dev.weir.bloblang.Regex;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/** The fields that choose a {@link Scanner}: Benthos's {@code scanner} block, and its older {@code codec} string. */
public final class Scanners {
    private static final String MAX_LINE = "16MiB";

    /** A scanner that is yet to be told the input's {@code max_buffer}. */
    private interface Choice {
        Scanner within(Limits limits);
    }

    /** Benthos has no limit on a whole stream, so that may also be as large as the pipeline can hold. */
    private record Limits(SizeLimit line, SizeLimit whole) {
        static Limits of(long maxBuffer, long byteBudget) {
            return new Limits(
                    new SizeLimit(maxBuffer, "max_buffer"),
                    new SizeLimit(Math.max(maxBuffer, byteBudget), "max_buffer"));
        }
    }

    private static final Field<String> LINE_DELIMITER =
            Field.withDefault("custom_delimiter", Type.string(), "", "In place of a line break.");
    private static final Field<Long> MAX_BUFFER_SIZE =
            Field.withDefault("max_buffer_size", Type.size(), MAX_LINE, "A longer line is an error.");
    private static final Field<Boolean> OMIT_EMPTY = Field.withDefault(
            "omit_empty",
            Type.bool(),
            "true",
            "Whether empty lines are skipped, which in Benthos they are not by default. A line of spaces is kept.");
    private static final Field<Optional<Choice>> LINES = Field.optional(
            "lines",
            Type.block(LINE_DELIMITER, MAX_BUFFER_SIZE, OMIT_EMPTY)
                    .<Choice>convert(config -> unused -> new LineScanner(
                            config.get(LINE_DELIMITER),
                            new SizeLimit(config.get(MAX_BUFFER_SIZE), "max_buffer_size"),
                            !config.get(OMIT_EMPTY))),
            "A message for each line. This is the default.");

    private static final Field<Optional<String>> CSV_DELIMITER = Field.optional(
            "custom_delimiter",
            Type.string(),
            "By default a `sep=` line sets it, or else it is the comma, semicolon, tab or bar that the header has.");
    private static final Field<Boolean> PARSE_HEADER_ROW =
            Field.withDefault("parse_header_row", Type.bool(), "true", "Whether the first row names the columns.");
    private static final Field<Boolean> LAZY_QUOTES = Field.withDefault(
            "lazy_quotes", Type.bool(), "false", "Take a quote that is out of place as an ordinary character.");
    private static final Field<Boolean> CONTINUE_ON_ERROR = Field.withDefault(
            "continue_on_error",
            Type.bool(),
            "false",
            "Flag a row that cannot be read, and go on, so that the config can deal with it as with any other error. Its text is in the metadata `csv_text`.");
    private static final Field<Optional<List<String>>> EXPECTED_HEADERS =
            Field.optional("expected_headers", Type.listOf(Type.string()), "Any other header is an error.");
    private static final Field<Optional<Integer>> EXPECTED_FIELDS =
            Field.optional("expected_number_of_fields", Type.integer(1), "A row with any other number is an error.");
    private static final Field<Optional<Choice>> CSV = Field.optional(
            "csv",
            Type.block(
                            CSV_DELIMITER,
                            PARSE_HEADER_ROW,
                            LAZY_QUOTES,
                            CONTINUE_ON_ERROR,
                            EXPECTED_HEADERS,
                            EXPECTED_FIELDS)
                    .convert(config -> csv(config, CSV_DELIMITER, config.get(CONTINUE_ON_ERROR))),
            "A message for each row, with its number from 0 in the metadata `csv_row`. Files are read [as spreadsheets save them](../cli.md#csv).");

    private static final Field<Optional<Choice>> TO_THE_END = Field.optional(
            "to_the_end", Type.block().<Choice>convert(config -> Scanners::whole), "One message for the whole stream.");

    private static final Field<Boolean> RAW_JSON = Field.withDefault(
            "raw_json",
            Type.bool(),
            "false",
            "Write a union as its value, with no object around it that names the type.");
    private static final Field<Optional<Choice>> AVRO = Field.optional(
            "avro",
            Type.block(RAW_JSON).convert(Scanners::avro),
            "A message for each record of an Avro container file, as [Avro's JSON](../../guides/schemas.md#avro-as-json). A block of the file may be as large as a whole stream.");
    private static final Field<Optional<Choice>> JSON_DOCUMENTS = Field.optional(
            "json_documents",
            Type.block().<Choice>convert(config -> limits -> new JsonScanner(false, limits.whole())),
            "A message for each JSON document, however many lines it takes.");
    private static final Field<Optional<Choice>> JSON_ARRAY = Field.optional(
            "json_array",
            Type.block().<Choice>convert(config -> limits -> new JsonScanner(true, limits.whole())),
            "A message for each element of a JSON array, which may be larger than memory.");
    private static final Field<Optional<Choice>> TAR = Field.optional(
            "tar",
            Type.block().<Choice>convert(config -> limits -> new TarScanner(limits.whole())),
            "A message for each entry of a tar archive, with the metadata `tar_name`.");

    private static final Field<Regex> PATTERN = Field.required("pattern", Type.regex(), "Each match begins a message.");
    private static final Field<Long> MAX_MATCH_SIZE =
            Field.withDefault("max_buffer_size", Type.size(), MAX_LINE, "A longer message is an error.");
    private static final Field<Optional<Choice>> RE_MATCH = Field.optional(
            "re_match",
            Type.block(PATTERN, MAX_MATCH_SIZE)
                    .<Choice>convert(config -> unused -> new MatchScanner(
                            config.get(PATTERN), new SizeLimit(config.get(MAX_MATCH_SIZE), "max_buffer_size"))),
            "Cuts before each match of a pattern, as for a log whose entries take several lines.");

    private static final Field<Integer> SIZE =
            Field.required("size", Type.integer(1), "In bytes. The last message may be shorter.");
    private static final Field<Optional<Choice>> CHUNKER = Field.optional(
            "chunker",
            Type.block(SIZE).<Choice>convert(config -> limits -> chunks(config.get(SIZE), limits)),
            "Messages of one size.");

    private static final Type<Choice> INNER = Type.recursive(Scanners::scannerBlock);
    private static final Field<Optional<Choice>> INTO =
            Field.optional("into", INNER, "The scanner for the result; by default `to_the_end`.");
    private static final Field<DecodingScanner.Compression> ALGORITHM = Field.required(
            "algorithm", Type.choice(DecodingScanner.Compression.class), "Snappy is in its framed form.");
    private static final Field<Optional<Choice>> DECOMPRESS = Field.optional(
            "decompress",
            Type.block(ALGORITHM, INTO)
                    .<Choice>convert(config ->
                            limits -> DecodingScanner.decompressing(config.get(ALGORITHM), into(config, limits))),
            "Decompresses the stream for another scanner.");
    private static final Field<Optional<Choice>> SKIP_BOM = Field.optional(
            "skip_bom",
            Type.block(INTO).<Choice>convert(config -> limits -> DecodingScanner.skippingBom(into(config, limits))),
            "Drops a UTF-8 byte order mark, as the scanners of text do anyway. UTF-16 is an error.");

    private static final Field<Optional<Regex>> NAME = Field.optional(
            "re_match_name", Type.regex(), "It is looked for in the file's path. With none, every file matches.");
    private static final Field<Choice> CASE_SCANNER = Field.required("scanner", INNER, "The scanner for such a file.");
    private static final Field<Optional<Choice>> SWITCH = Field.optional(
            "switch",
            Type.listOf(Type.block(NAME, CASE_SCANNER))
                    .<Choice>convert(cases -> limits -> new SwitchScanner(cases.stream()
                            .map(each -> new SwitchScanner.Case(
                                    each.get(NAME), each.get(CASE_SCANNER).within(limits)))
                            .toList())),
            "Takes the scanner of the first case that matches. A file that matches none is an error.");

    private static final List<Field<Optional<Choice>>> KINDS = List.of(
            LINES,
            CSV,
            JSON_DOCUMENTS,
            JSON_ARRAY,
            AVRO,
            TAR,
            RE_MATCH,
            CHUNKER,
            TO_THE_END,
            DECOMPRESS,
            SKIP_BOM,
            SWITCH);
    private static final Field<Optional<Choice>> SCANNER =
            Field.optional("scanner", scannerBlock(), "How to cut the data into messages.");
    private static final Field<Optional<String>> CODEC = Field.optional(
            "codec",
            Type.string().convert(codec -> {
                ofCodec(codec, Limits.of(0, 0));
                return codec;
            }),
            "The older way to say that: `lines`, `all-bytes`, `csv`, `csv:X`, `delim:X`, `regex:X`, `chunker:N` or `tar`, each also after `skipbom/` or `gzip/`, which may expand to no more than the limits here.");
    private static final Field<Long> MAX_BUFFER = Field.withDefault(
            "max_buffer",
            Type.size(),
            MAX_LINE,
            "The longest line or CSV row; `scanner.lines` has its own. A whole stream may take this or `pipeline.max_bytes`, whichever is more.");

    public static final List<Field<?>> FIELDS = List.of(SCANNER, CODEC, MAX_BUFFER, InputPolicy.AUTO_REPLAY_NACKS);

    private static final Field<Optional<String>> DELIMITER =
            Field.optional("delimiter", Type.string(), "By default it is taken from the file, as by the scanner.");

    static final List<Field<?>> CSV_INPUT_FIELDS = List.of(
            DELIMITER,
            PARSE_HEADER_ROW,
            LAZY_QUOTES,
            EXPECTED_HEADERS,
            EXPECTED_FIELDS,
            MAX_BUFFER,
            InputPolicy.AUTO_REPLAY_NACKS);

    private Scanners() {}

    static Scanner ofCsvInput(Config config) {
        return csv(config, DELIMITER, false).within(Limits.of(config.get(MAX_BUFFER), 0));
    }

    private static Type<Choice> scannerBlock() {
        return Type.block(KINDS).convert(config -> {
            List<Choice> chosen =
                    KINDS.stream().flatMap(field -> config.get(field).stream()).toList();
            if (chosen.size() != 1) {
                throw new IllegalArgumentException(
                        "give exactly one of " + KINDS.stream().map(Field::name).collect(Collectors.joining(", ")));
            }
            return chosen.get(0);
        });
    }

    private static Scanner into(Config config, Limits limits) {
        return config.get(INTO).orElse(Scanners::whole).within(limits);
    }

    private static Choice csv(Config config, Field<Optional<String>> delimiter, boolean flagsBadRows) {
        List<String> expectedNames = config.get(EXPECTED_HEADERS).orElse(List.of());
        if (!expectedNames.isEmpty() && !config.get(PARSE_HEADER_ROW)) {
            throw new IllegalArgumentException("expected_headers needs parse_header_row");
        }
        var options = new CsvReader.Options(
                config.get(delimiter).filter(text -> !text.isEmpty()).orElse(null),
                delimiter.name(),
                expectedNames.isEmpty() ? "expected_headers" : null,
                config.get(PARSE_HEADER_ROW),
                config.get(LAZY_QUOTES));
        return limits -> new CsvScanner(
                options,
                flagsBadRows,
                expectedNames,
                config.get(EXPECTED_FIELDS).orElse(0),
                limits.line());
    }

    private static Choice avro(Config config) {
        AvroScannerProvider provider = ServiceLoader.load(AvroScannerProvider.class, Scanners.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it needs weir-connectors-schemas on the class path"));
        return limits -> provider.scanner(config.get(RAW_JSON), limits.whole());
    }

    public static Scanner of(Config config, Context context) {
        Limits limits = Limits.of(config.get(MAX_BUFFER), context.byteBudget());
        return config.get(CODEC)
                .map(codec -> ofCodec(codec, limits))
                .or(() -> config.get(SCANNER).map(choice -> choice.within(limits)))
                .orElseGet(() -> new LineScanner("", limits.line()));
    }

    /** For a source of objects, each of which is one message unless the config chooses a scanner. */
    public static Scanner ofWholeByDefault(Config config, Context context) {
        return config.get(CODEC).isPresent() || config.get(SCANNER).isPresent()
                ? of(config, context)
                : whole(Limits.of(config.get(MAX_BUFFER), context.byteBudget()));
    }

    private static Scanner ofCodec(String codec, Limits limits) {
        String inner = codec.substring(codec.indexOf('/') + 1);
        if (codec.startsWith("gzip/") || codec.startsWith("pgzip/")) {
            return DecodingScanner.decompressing(DecodingScanner.Compression.GZIP, ofCodec(inner, limits));
        } else if (codec.startsWith("skipbom/")) {
            return DecodingScanner.skippingBom(ofCodec(inner, limits));
        }
        SizeLimit limit = limits.line();
        String argument = codec.substring(codec.indexOf(':') + 1);
        if (codec.startsWith("delim:") && !argument.isEmpty()) {
            return new LineScanner(argument, limit);
        }
        if (codec.startsWith("csv:") && !argument.isEmpty()) {
            return CsvScanner.withHeader(argument, limit);
        }
        if (codec.startsWith("regex:") && !argument.isEmpty()) {
            return new MatchScanner(Regex.compile(argument), limit);
        }
        if (codec.matches("chunker:[1-9]\\d{0,8}")) {
            return chunks(Integer.parseInt(argument), limits);
        }
        return switch (codec) {
            case "tar" -> new TarScanner(limits.whole());
            case "tar-gzip" -> ofCodec("gzip/tar", limits);
            case "lines" -> new LineScanner("", limit);
            case "csv" -> CsvScanner.withHeader(null, limit);
            case "csv-gzip" -> ofCodec("gzip/csv", limits);
            case "all-bytes" -> whole(limits);
            default ->
                throw new IllegalArgumentException(
                        "'" + codec + "' is not supported; see the field scanner for what Weir reads");
        };
    }

    private static Scanner whole(Limits limits) {
        return (in, sink) -> sink.accept(Message.of(limits.whole().readAll(in, "it")));
    }

    private static Scanner chunks(int size, Limits limits) {
        return (in, sink) -> {
            if (size > limits.whole().bytes()) {
                throw limits.whole().exceededBy("a chunk");
            }
            for (byte[] chunk = in.readNBytes(size); chunk.length > 0; chunk = in.readNBytes(size)) {
                sink.accept(Message.of(chunk));
            }
        };
    }
}

package dev.weir.lag.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagTotal;
import dev.weir.lag.PartitionProduction;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes reports. The text is printable ASCII, so that no name can steer a terminal and any cut is safe. */
public final class LagJson {
    static final JsonFactory FACTORY = new JsonFactory();

    private static final int LAST_ASCII = 127;
    private static final int PIECE_CHARS = 64 * 1024;

    private final JsonGenerator out;

    private LagJson(JsonGenerator out) {
        this.out = out;
    }

    /** One object with the rows, their totals, production and problems. */
    public static String of(LagReport report) {
        List<String> pieces = new ArrayList<>();
        inPieces(report).forEachRemaining(pieces::add);
        return String.join("", pieces);
    }

    /** The same text in pieces of some 64 KiB, each made when it is asked for. */
    public static Iterator<String> inPieces(LagReport report) {
        StringWriter text = new StringWriter();
        Iterator<Step<LagJson>> steps = Stream.of(
                        Stream.<Step<LagJson>>of(json -> json.out.writeStartObject()),
                        stepsOf("groups", report.byGroup(), total -> json -> json.write(total)),
                        stepsOf("topics", report.byTopic(), total -> json -> json.write(total)),
                        stepsOf("partitions", report.rows(), row -> json -> json.write(row)),
                        stepsOf("production", report.production(), part -> json -> json.write(part)),
                        stepsOf("problems", report.problems(), problem -> json -> json.out.writeString(problem)),
                        Stream.<Step<LagJson>>of(json -> json.out.writeEndObject(), json -> json.out.close()))
                .reduce(Stream.empty(), Stream::concat)
                .iterator();
        LagJson json = writingTo(text);
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return steps.hasNext();
            }

            @Override
            public String next() {
                text.getBuffer().setLength(0);
                do {
                    json.run(steps.next());
                } while (steps.hasNext() && text.getBuffer().length() < PIECE_CHARS);
                return printable(text);
            }
        };
    }

    private static <T> Stream<Step<LagJson>> stepsOf(String field, List<T> items, Function<T, Step<LagJson>> each) {
        return Stream.concat(
                Stream.concat(
                        Stream.of(json -> json.out.writeArrayFieldStart(field)),
                        items.stream().map(each)),
                Stream.of(json -> json.out.writeEndArray()));
    }

    public static String ofRows(List<LagRow> rows) {
        return text(json -> json.array(rows, json::write));
    }

    public static String ofTotals(List<LagTotal> totals) {
        return text(json -> json.array(totals, json::write));
    }

    public static String ofError(String message) {
        return text(json -> {
            json.out.writeStartObject();
            json.out.writeStringField("error", message);
            json.out.writeEndObject();
        });
    }

    private static String text(Step<LagJson> content) {
        StringWriter text = new StringWriter();
        LagJson json = writingTo(text);
        json.run(content);
        json.run(written -> written.out.close());
        return printable(text);
    }

    private static LagJson writingTo(StringWriter text) {
        try {
            return new LagJson(FACTORY.createGenerator(text).setHighestNonEscapedChar(LAST_ASCII));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private void run(Step<LagJson> step) {
        try {
            step.run(this);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static String printable(StringWriter text) {
        // Jackson leaves this one control character as it is.
        return text.toString().replace("\177", "\\u007F");
    }

    private <T> void field(String name, List<T> items, Step<T> each) throws IOException {
        out.writeFieldName(name);
        array(items, each);
    }

    private <T> void array(List<T> items, Step<T> each) throws IOException {
        out.writeStartArray();
        for (T item : items) {
            each.run(item);
        }
        out.writeEndArray();
    }

    private void write(LagRow row) throws IOException {
        out.writeStartObject();
        out.writeStringField("group", row.group());
        out.writeStringField("topic", row.topic());
        out.writeNumberField("partition", row.partition());
        out.writeObjectField("committed_offset", row.committedOffset());
        out.writeObjectField("end_offset", row.endOffset());
        write(row.summary(), LagFigure.OF_A_PARTITION);
        out.writeEndObject();
    }

    private void write(LagTotal total) throws IOException {
        out.writeStartObject();
        out.writeStringField("group", total.group());
        if (total.topic() != null) {
            out.writeStringField("topic", total.topic());
        }
        out.writeNumberField("partitions", total.partitions());
        write(total.summary(), LagFigure.OF_A_TOTAL);
        out.writeEndObject();
    }

    private void write(PartitionProduction production) throws IOException {
        FigureValue rate = production.rate();
        out.writeStartObject();
        out.writeStringField("topic", production.topic());
        out.writeNumberField("partition", production.partition());
        out.writeObjectField("produced_records", production.producedRecords());
        write(LagFigure.PRODUCTION_RATE, rate);
        boolean estimated = rate != null && rate.estimated();
        writeCaveats(estimated ? List.of(LagFigure.PRODUCTION_RATE.field()) : List.of(), production.error());
        out.writeEndObject();
    }

    private void write(LagSummary summary, Set<LagFigure> figures) throws IOException {
        for (LagFigure figure : summary.fieldsAmong(figures)) {
            write(figure, summary.get(figure));
        }
        out.writeObjectField(
                "status", summary.status() == null ? null : summary.status().field());
        writeCaveats(summary.estimated(), summary.error());
    }

    private void write(LagFigure figure, @Nullable FigureValue amount) throws IOException {
        out.writeFieldName(figure.field());
        if (amount == null) {
            out.writeNull();
        } else if (figure.isWhole()) {
            out.writeNumber(Math.round(amount.value()));
        } else {
            out.writeNumber(Math.rint(amount.value() * 1000) / 1000);
        }
    }

    private void writeCaveats(List<String> estimated, @Nullable String error) throws IOException {
        field("estimated", estimated, out::writeString);
        out.writeObjectField("error", error);
    }

    private interface Step<T> {
        void run(T value) throws IOException;
    }
}

package dev.weir.lag.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.Production;
import dev.weir.lag.Standing;
import dev.weir.lag.Total;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes reports. The text is printable ASCII, so that no name can steer a terminal and any cut is safe. */
public final class LagJson {
    static final JsonFactory FACTORY = new JsonFactory();

    private static final int LAST_ASCII = 127;

    private final JsonGenerator out;

    private LagJson(JsonGenerator out) {
        this.out = out;
    }

    /** One object with the rows, their totals, production and problems. */
    public static String of(LagReport report) {
        return text(json -> {
            json.out.writeStartObject();
            json.field("groups", report.byGroup(), json::write);
            json.field("topics", report.byTopic(), json::write);
            json.field("partitions", report.rows(), json::write);
            json.field("production", report.production(), json::write);
            json.field("problems", report.problems(), json.out::writeString);
            json.out.writeEndObject();
        });
    }

    public static String ofRows(List<LagRow> rows) {
        return text(json -> json.array(rows, json::write));
    }

    public static String ofTotals(List<Total> totals) {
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
        try (JsonGenerator out = FACTORY.createGenerator(text).setHighestNonEscapedChar(LAST_ASCII)) {
            content.run(new LagJson(out));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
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
        write(row.standing(), Figure.OF_A_PARTITION);
        out.writeEndObject();
    }

    private void write(Total total) throws IOException {
        out.writeStartObject();
        out.writeStringField("group", total.group());
        if (total.topic() != null) {
            out.writeStringField("topic", total.topic());
        }
        out.writeNumberField("partitions", total.partitions());
        write(total.standing(), Figure.OF_A_TOTAL);
        out.writeEndObject();
    }

    private void write(Production production) throws IOException {
        Amount rate = production.rate();
        out.writeStartObject();
        out.writeStringField("topic", production.topic());
        out.writeNumberField("partition", production.partition());
        out.writeObjectField("produced_records", production.producedRecords());
        write(Figure.PRODUCTION_RATE, rate);
        boolean estimated = rate != null && rate.estimated();
        writeCaveats(estimated ? List.of(Figure.PRODUCTION_RATE.field()) : List.of(), production.error());
        out.writeEndObject();
    }

    private void write(Standing standing, Set<Figure> figures) throws IOException {
        for (Figure figure : figures) {
            write(figure, standing.get(figure));
        }
        out.writeObjectField(
                "status", standing.status() == null ? null : standing.status().field());
        writeCaveats(standing.estimated(), standing.error());
    }

    private void write(Figure figure, @Nullable Amount amount) throws IOException {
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

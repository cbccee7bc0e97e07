package dev.weir.lag.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.PartitionProduction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what {@link LagJson#of} wrote. Fields that a later version may add are passed over. */
public final class LagJsonReader {
    private LagJsonReader() {}

    /** Throws {@link LagUnavailableException} if the text is no report. */
    public static LagReport read(String text) {
        try (JsonParser in = LagJson.FACTORY.createParser(text)) {
            in.nextToken();
            Fields report = new Fields(valueOf(in));
            return new LagReport(
                    report.list("partitions")
                            .map(Fields::new)
                            .map(LagJsonReader::rowOf)
                            .toList(),
                    report.list("production")
                            .map(Fields::new)
                            .map(LagJsonReader::productionOf)
                            .toList(),
                    report.list("problems").map(String.class::cast).toList());
        } catch (IOException | ClassCastException | IllegalArgumentException e) {
            throw new LagUnavailableException(
                    "The broker's lag report cannot be read; it may be of a later version: " + e.getMessage(), e);
        }
    }

    private static LagRow rowOf(Fields row) {
        Map<LagFigure, FigureValue> figures = new EnumMap<>(LagFigure.class);
        for (LagFigure figure : LagFigure.OF_A_PARTITION) {
            FigureValue amount = row.amount(figure);
            if (amount != null) {
                figures.put(figure, amount);
            }
        }
        String status = row.optional("status", String.class);
        return new LagRow(
                row.required("group", String.class),
                row.required("topic", String.class),
                row.required("partition", Long.class).intValue(),
                row.optional("committed_offset", Long.class),
                row.optional("end_offset", Long.class),
                new LagSummary(
                        figures,
                        status == null ? null : LagStatus.valueOf(status.toUpperCase(Locale.ROOT)),
                        row.isEstimated("status"),
                        row.optional("error", String.class)));
    }

    private static PartitionProduction productionOf(Fields row) {
        return new PartitionProduction(
                row.required("topic", String.class),
                row.required("partition", Long.class).intValue(),
                row.optional("produced_records", Long.class),
                row.amount(LagFigure.PRODUCTION_RATE),
                row.optional("error", String.class));
    }

    private static @Nullable Object valueOf(JsonParser in) throws IOException {
        if (in.hasToken(JsonToken.START_OBJECT)) {
            Map<String, @Nullable Object> object = new HashMap<>();
            for (String name; (name = in.nextFieldName()) != null; ) {
                in.nextToken();
                object.put(name, valueOf(in));
            }
            return object;
        }
        if (in.hasToken(JsonToken.START_ARRAY)) {
            List<@Nullable Object> array = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                array.add(valueOf(in));
            }
            return array;
        }
        if (in.hasToken(JsonToken.VALUE_NUMBER_INT)) {
            return in.getLongValue();
        }
        return in.hasToken(JsonToken.VALUE_NUMBER_FLOAT) ? (Object) in.getDoubleValue() : in.getValueAsString();
    }

    private record Fields(@Nullable Object object) {
        <T> @Nullable T optional(String name, Class<T> type) {
            return object instanceof Map<?, ?> fields ? type.cast(fields.get(name)) : null;
        }

        <T> T required(String name, Class<T> type) {
            T value = optional(name, type);
            if (value == null) {
                throw new IllegalArgumentException("'" + name + "' is missing");
            }
            return value;
        }

        Stream<?> list(String name) {
            return ((List<?>) required(name, List.class)).stream();
        }

        boolean isEstimated(String field) {
            return list("estimated").anyMatch(field::equals);
        }

        @Nullable
        FigureValue amount(LagFigure figure) {
            Number value = optional(figure.field(), Number.class);
            return value == null ? null : new FigureValue(value.doubleValue(), isEstimated(figure.field()));
        }
    }
}

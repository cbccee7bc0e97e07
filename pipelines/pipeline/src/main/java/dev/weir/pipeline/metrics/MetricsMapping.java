package dev.weir.pipeline.metrics;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.bloblang.MessageView;
import io.prometheus.metrics.model.snapshots.PrometheusNaming;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Benthos's {@code metrics.mapping}, for the series of the component at a path and of those within it. */
public record MetricsMapping(String path, Mapping mapping) {
    /** Empty if the series is deleted. As in Benthos, one on which the mapping fails stays as it is. */
    Optional<Meters.Series> apply(Meters.Series series, String seriesPath) {
        if (!(seriesPath + ".").startsWith(path + ".")) {
            return Optional.of(series);
        }
        MappingResult result;
        try {
            result = mapping.map(List.of(MessageView.of(Json.write(series.name()), new HashMap<>(series.labels()))), 0);
        } catch (BloblangException failure) {
            return Optional.of(series);
        }
        if (result.isDeleted()) {
            return Optional.empty();
        }
        Map<String, String> labels = new TreeMap<>();
        result.metadata()
                .forEach((name, value) ->
                        labels.put(PrometheusNaming.sanitizeLabelName(legal(name)), Json.toText(value)));
        return Optional.of(new Meters.Series(
                result.hasValue() && result.value() instanceof String name ? legal(name) : series.name(), labels));
    }

    private static String legal(String name) {
        return name.replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
    }
}

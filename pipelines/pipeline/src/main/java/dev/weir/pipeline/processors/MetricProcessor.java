package dev.weir.pipeline.processors;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;

/** Updates a series of the config's own for each message. Like Benthos's, it never flags one. */
final class MetricProcessor implements Processor {
    private enum Measure {
        COUNTER,
        COUNTER_BY,
        GAUGE,
        TIMING
    }

    /** Labels come from messages, so there could be no end to them. */
    private static final int MOST_SERIES = 10_000;

    private static final Field<Measure> TYPE = Field.required(
            "type",
            Type.choice(Measure.class),
            "Add 1, add the value, set to the value, or record the value as nanoseconds.");
    private static final Field<String> NAME = Field.required(
            "name",
            Type.string().convert(MetricProcessor::exported),
            "The metric's name. What Prometheus does not allow in one, such as a dot, becomes `_`.");
    private static final Field<Map<String, Interpolation>> LABELS = Field.withDefault(
            "labels",
            Type.mapOf(Type.interpolation()).convert(labels -> {
                labels.keySet().forEach(MetricProcessor::checkLabel);
                return labels;
            }),
            "{}",
            "Its labels, in at most 10,000 combinations.");
    private static final Field<Optional<Interpolation>> VALUE = Field.optional(
            "value", Type.interpolation(), "A number: not negative, except for a gauge, and whole for a timing.");

    static final Component COMPONENT = Component.processor(
            "metric",
            "Updates a metric for each message, which it leaves as it is. The first failure is logged.",
            Type.block(TYPE, NAME, LABELS, VALUE).convert(config -> {
                if (config.get(TYPE) != Measure.COUNTER && config.get(VALUE).isEmpty()) {
                    throw new IllegalArgumentException("this type needs a value");
                }
                return config;
            }),
            MetricProcessor::new);

    private final Config config;
    private final Context context;
    private final Map<Map<String, String>, Consumer<String>> series = new ConcurrentHashMap<>();
    private final AtomicBoolean complained = new AtomicBoolean();

    private MetricProcessor(Config config, Context context) {
        this.config = config;
        this.context = context;
    }

    @Override
    public List<List<Message>> process(List<Message> batch) {
        for (int index = 0; index < batch.size(); index++) {
            try {
                update(batch, index);
            } catch (IllegalArgumentException failure) {
                if (complained.compareAndSet(false, true)) {
                    context.logger()
                            .warn(
                                    "{} misses a message: {}. Later failures are not logged.",
                                    config.get(NAME),
                                    context.describe(failure));
                }
            }
        }
        return List.of(batch);
    }

    private void update(List<Message> batch, int index) {
        Map<String, String> labels = new HashMap<>();
        config.get(LABELS).forEach((name, value) -> labels.put(name, value.text(batch, index)));
        if (series.size() >= MOST_SERIES && !series.containsKey(labels)) {
            throw new IllegalArgumentException("its labels have " + MOST_SERIES + " combinations already");
        }
        String value = config.get(TYPE) == Measure.COUNTER
                ? "1"
                : config.get(VALUE).orElseThrow().text(batch, index);
        series.computeIfAbsent(labels, this::open).accept(value);
    }

    private Consumer<String> open(Map<String, String> labels) {
        if (config.get(TYPE) == Measure.GAUGE) {
            AtomicReference<Double> latest = new AtomicReference<>(0.0);
            Runnable unused = context.gauge(config.get(NAME), labels, () -> requireNonNull(latest.get()));
            return value -> latest.set(Double.valueOf(value));
        }
        if (config.get(TYPE) == Measure.COUNTER_BY) {
            DoubleConsumer sum = context.sum(config.get(NAME), labels);
            return value -> {
                double amount = Double.parseDouble(value);
                if (!(amount >= 0) || Double.isInfinite(amount)) {
                    throw new IllegalArgumentException("'" + value + "' is not a number from 0 up");
                }
                sum.accept(amount);
            };
        }
        LongConsumer target = config.get(TYPE) == Measure.TIMING
                ? context.timer(config.get(NAME), labels)
                : context.counter(config.get(NAME), labels);
        return value -> {
            if (!value.matches("\\d{1,18}")) {
                throw new IllegalArgumentException("'" + value + "' is not a whole number from 0 up");
            }
            target.accept(Long.parseLong(value));
        };
    }

    private static String exported(String name) {
        return checked(name.replaceAll("\\W", "_").replaceFirst("^\\d", "_$0"));
    }

    private static String checked(String name) {
        if (!name.matches("[a-zA-Z_]\\w*")) {
            throw new IllegalArgumentException(
                    "'" + name + "' must be letters, digits and _, and not start with a digit");
        }
        return name;
    }

    private static void checkLabel(String name) {
        if (checked(name).matches("__.*|label|path|stream|quantile")) {
            throw new IllegalArgumentException("the label '" + name + "' is reserved");
        }
    }
}

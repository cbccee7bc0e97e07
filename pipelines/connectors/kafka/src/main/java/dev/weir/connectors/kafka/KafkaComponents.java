package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Declares {@code kafka}, {@code kafka_franz} and {@code redpanda}, as inputs and as outputs. */
public final class KafkaComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("kafka", "kafka_franz", "redpanda").contains(name);
    }

    @Override
    public List<Component> components() {
        return Stream.of(KafkaDialect.values())
                .flatMap(dialect ->
                        Stream.of(new InputFields(dialect).component(), new OutputFields(dialect).component()))
                .toList();
    }
}

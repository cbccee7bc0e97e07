package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;

/** A flood of records with a registered schema id, into a topic that checks their ids or into one that does not. */
public record SchemaIdCost(FloodWorkload flood, boolean validates) implements NodeWorkload {
    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        RegistryLoad.registryOf(broker, 1)
                .register("kept-value", new SchemaText(SchemaFormat.AVRO, "\"bytes\""), false);
        List<Measurement> readings =
                flood.measure(broker, Map.of("confluent.value.schema.validation", Boolean.toString(validates)));
        if (refusesAnUnknownId(broker) != validates) {
            throw new IllegalStateException("The topic does not follow its setting");
        }
        return readings;
    }

    private static boolean refusesAnUnknownId(BrokerProcess broker) throws InterruptedException, ExecutionException {
        try (var producer = broker.clients().producer(Map.of())) {
            producer.send(new ProducerRecord<>("kept", new byte[] {0, 0, 0, 0, 2}))
                    .get();
            return false;
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof InvalidRecordException) {
                return true;
            }
            throw failure;
        }
    }
}

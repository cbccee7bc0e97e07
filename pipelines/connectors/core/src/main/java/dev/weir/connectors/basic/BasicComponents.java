package dev.weir.connectors.basic;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists the components of this package. */
public final class BasicComponents implements ComponentProvider {
    private static final Component DROP = Component.output(
            "drop",
            "Accepts every message, and writes none.",
            Type.fieldless(),
            (config, context) -> writing(batch -> {}));

    private static final Component REJECT = Component.output(
            "reject",
            "Refuses every message, with this text as the error.",
            Type.interpolation(),
            (reason, context) -> writing(batch -> {
                Map<Integer, Exception> failures = new HashMap<>();
                for (int index = 0; index < batch.size(); index++) {
                    failures.put(index, new IOException(reason.text(batch, index)));
                }
                throw new PartialWriteException(failures);
            }));

    @Override
    public List<Component> components() {
        return List.of(GenerateInput.COMPONENT, InprocPipes.INPUT, InprocPipes.OUTPUT, DROP, REJECT);
    }

    private static Output writing(Write write) {
        return new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT);
            }

            @Override
            public void write(List<Message> batch) throws PartialWriteException {
                write.accept(batch);
            }
        };
    }

    private interface Write {
        void accept(List<Message> batch) throws PartialWriteException;
    }
}

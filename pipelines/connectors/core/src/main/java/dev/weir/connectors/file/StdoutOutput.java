package dev.weir.connectors.file;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.List;

/** Writes to standard output. */
record StdoutOutput(OutputCodec joiner) implements Output {
    static final Component COMPONENT = Component.output(
            "stdout",
            "Writes to standard output.",
            Type.block(OutputCodec.FIELD),
            (config, context) -> new StdoutOutput(config.get(OutputCodec.FIELD)));

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withInputOrder()
                .withBatching(OutputCodec.WHATEVER_HAS_GATHERED);
    }

    @Override
    public void write(List<Message> batch) throws IOException {
        System.out.writeBytes(joiner.join(batch));
        // This also flushes. A print stream reports failure in no other way.
        if (System.out.checkError()) {
            throw new IOException("standard output is closed");
        }
    }
}

package dev.weir.connectors.http;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Lists the components of this package. */
public final class HttpComponents implements ComponentProvider {
    @Override
    public List<Component> components() {
        return List.of(
                HttpServerInput.COMPONENT,
                HttpClientOutput.COMPONENT,
                HttpProcessor.COMPONENT,
                SyncResponse.OUTPUT,
                SyncResponse.PROCESSOR);
    }
}

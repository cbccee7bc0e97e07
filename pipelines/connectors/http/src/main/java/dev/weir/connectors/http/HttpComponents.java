package dev.weir.connectors.http;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Lists the components of this package. */
public final class HttpComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("http_server", "http_client", "http", "sync_response", "websocket")
                .contains(name);
    }

    @Override
    public List<Component> components() {
        return List.of(
                HttpServerInput.COMPONENT,
                HttpClientInput.COMPONENT,
                HttpClientOutput.COMPONENT,
                WebSocketInput.COMPONENT,
                WebSocketOutput.COMPONENT,
                HttpProcessor.COMPONENT,
                SyncResponse.OUTPUT,
                SyncResponse.PROCESSOR);
    }
}

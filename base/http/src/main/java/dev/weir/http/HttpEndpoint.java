package dev.weir.http;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.server.Request;

/** Answers the requests of one route. It must not block. An {@link HttpRefusal}, thrown or as the result, is sent as a line of text. */
public interface HttpEndpoint {
    /** The path is decoded, and the parameters are those in it. */
    CompletableFuture<HttpReply> answer(Request request, String path, Map<String, String> parameters);
}

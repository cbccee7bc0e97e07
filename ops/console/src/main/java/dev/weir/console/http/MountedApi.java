package dev.weir.console.http;

import dev.weir.http.HttpReply;
import java.util.List;

/** An API with paths and errors of its own, for callers who have been admitted. */
public interface MountedApi {
    /**
     * Runs on a worker, and may block.
     *
     * @param path its segments below the mount, decoded
     */
    HttpReply answer(String method, List<String> path, ConsoleRequest request);

    /** For a request that did not get that far. */
    HttpReply refusal(int status, String message);
}

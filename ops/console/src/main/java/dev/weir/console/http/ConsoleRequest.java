package dev.weir.console.http;

import java.util.List;
import java.util.Map;

/** What a handler is given. The parameters are those in the route's path. */
public record ConsoleRequest(
        Map<String, String> parameters, Map<String, List<String>> query, String body, ConsoleUser caller) {}

package dev.weir.console.http;

import java.util.List;
import java.util.Map;

/** What a handler is given. */
public record ConsoleRequest(Map<String, List<String>> query, String body, ConsoleUser viewer) {}

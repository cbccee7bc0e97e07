package dev.weir.console.http;

import java.util.List;
import java.util.Map;

/** What a handler is given. */
public record Request(Map<String, List<String>> query, String body, Viewer viewer) {}

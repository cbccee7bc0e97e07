package dev.weir.pipeline.schema;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Removes a config's secrets, and the passwords in URLs, from text that is about to be logged or shown. */
public final class Redactor {
    private static final Pattern URL_PASSWORD = Pattern.compile("(://[^/:@\\s]*:)[^/\\s]+@");
    private static final int SHORTEST_FOUND_INSIDE_WORDS = 6;

    private final List<Pattern> secrets;

    public Redactor(Collection<String> secrets) {
        this.secrets = secrets.stream()
                .filter(secret -> !secret.isBlank())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(secret -> Pattern.compile(
                        secret.length() < SHORTEST_FOUND_INSIDE_WORDS
                                ? "(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)"
                                : Pattern.quote(secret)))
                .toList();
    }

    public String redact(String text) {
        String redacted = URL_PASSWORD.matcher(text).replaceAll("$1***@");
        for (Pattern secret : secrets) {
            redacted = secret.matcher(redacted).replaceAll("***");
        }
        return redacted;
    }

    /** One line: the messages of the failure and of its causes, each said once. */
    public String describe(Throwable failure) {
        StringBuilder text = new StringBuilder();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            String message = cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
            if (text.indexOf(message) < 0) {
                text.append(text.isEmpty() ? "" : ": ").append(message);
            }
        }
        return redact(text.toString());
    }
}

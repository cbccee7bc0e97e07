package dev.weir.settings;

/** The syntax of a Kafka client's {@code sasl.jaas.config}. */
public final class Jaas {
    private Jaas() {}

    public static String login(Class<?> module, String user, String password) {
        return "%s required username=%s password=%s;".formatted(module.getName(), quoted(user), quoted(password));
    }

    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}

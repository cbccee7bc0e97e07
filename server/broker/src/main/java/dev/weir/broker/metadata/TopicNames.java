package dev.weir.broker.metadata;

import dev.weir.broker.catalog.InternalTopics;
import java.util.regex.Pattern;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Kafka's rules for naming topics. */
public final class TopicNames {
    private static final int MAX_LENGTH = 249;
    private static final Pattern LEGAL = Pattern.compile("[a-zA-Z0-9._-]+");
    private static final String KRAFT_LOG = "__cluster_metadata";

    private TopicNames() {}

    /** {@link ApiError#NONE} if a topic could have this name. */
    public static ApiError checkForm(String name) {
        if (name.isEmpty() || name.length() > MAX_LENGTH) {
            return invalid("A topic name has 1 to " + MAX_LENGTH + " characters, not " + name.length() + ".");
        }
        if (name.equals(".") || name.equals("..")) {
            return invalid("A topic cannot be named '" + name + "'.");
        }
        return LEGAL.matcher(name).matches()
                ? ApiError.NONE
                : invalid("Topic name '" + name + "' may hold only ASCII letters, digits, '.', '_' and '-'.");
    }

    /** {@link ApiError#NONE} if a client may create a topic of this name, provided that it is free. */
    public static ApiError checkCreatable(String name) {
        return isReserved(name)
                ? new ApiError(Errors.INVALID_REQUEST, "'" + name + "' is reserved: it names an internal topic.")
                : checkForm(name);
    }

    public static boolean isReserved(String name) {
        return InternalTopics.contains(name) || name.equals(KRAFT_LOG);
    }

    public static ApiError alreadyExists(String name) {
        return new ApiError(Errors.TOPIC_ALREADY_EXISTS, "Topic '" + name + "' already exists.");
    }

    public static ApiError unknown(String name) {
        // An error message must fit in the protocol's strings, whatever was asked for.
        String subject = name.length() > MAX_LENGTH ? "The topic" : "Topic '" + name + "'";
        return new ApiError(Errors.UNKNOWN_TOPIC_OR_PARTITION, subject + " does not exist.");
    }

    /** For a change to a topic that the metadata does not have. */
    static ApiError unchangeable(String name) {
        return name.equals(InternalTopics.OFFSETS)
                ? invalid("'" + name + "' is made from the groups' commits, and can only be read.")
                : unknown(name);
    }

    /** Metric names do not tell '.' from '_', so no two topics may differ in those alone. */
    static String collisionKey(String name) {
        return name.replace('.', '_');
    }

    static ApiError invalid(String message) {
        return new ApiError(Errors.INVALID_TOPIC_EXCEPTION, message);
    }
}

package dev.weir.nodesettings;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code weir cluster recover} asks of a node. The rows of the answer are entries that are named KIND.NUMBER.FIELD.
 *
 * @param lost the nodes that will not come back
 * @param plan empty to ask for a plan, and otherwise the id of the plan to carry out, which must still be the right one
 */
public record RecoveryOrder(Set<Integer> lost, String plan) {
    /** The entry of the order's file that holds it. */
    public static final String SETTING = "recover.lanes";

    /** Files in the data directory, for a node that serves no clients. Both hold properties, and the same {@link #NONCE}. */
    public static final String ORDER_FILE = "recovery.order";

    public static final String ANSWER_FILE = "recovery.answer";
    public static final String NONCE = "nonce";

    /** Entries of an answer, and kinds of them. A refusal has no others. */
    public static final String REFUSAL = "refusal";

    public static final String PLAN = "plan";
    public static final String LANE = "lane";
    public static final String TOPIC = "topic";
    public static final String NOTE = "note";

    private static final Pattern FORM = Pattern.compile("([\\d,]*)/([\\w-]*)");

    public RecoveryOrder {
        lost = Set.copyOf(lost);
    }

    /** Throws {@link IllegalArgumentException}. */
    public static RecoveryOrder parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("an order to recover has the form NODE,NODE/PLAN");
        }
        return new RecoveryOrder(
                Stream.of(parts.group(1).split(",", -1))
                        .filter(id -> !id.isEmpty())
                        .map(Integer::valueOf)
                        .collect(Collectors.toSet()),
                parts.group(2));
    }

    @Override
    public String toString() {
        return lost.stream().sorted().map(String::valueOf).collect(Collectors.joining(",")) + "/" + plan;
    }
}

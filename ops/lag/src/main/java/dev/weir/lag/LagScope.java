package dev.weir.lag;

import org.jspecify.annotations.Nullable;

/** The part of a cluster that is of interest. Null stands for every group, or every topic. */
public record LagScope(@Nullable String group, @Nullable String topic) {
    public static final LagScope ALL = new LagScope(null, null);

    public boolean hasGroup(String name) {
        return group == null || group.equals(name);
    }

    public boolean hasTopic(String name) {
        return topic == null || topic.equals(name);
    }
}

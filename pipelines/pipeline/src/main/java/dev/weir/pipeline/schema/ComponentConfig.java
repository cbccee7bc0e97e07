package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.ConfigLocation;
import java.util.List;

/**
 * One component of a config, read and checked but not yet built.
 *
 * @param plan what the declaration's shape made of the config
 * @param processors those that stand beside an input or output
 * @param readsErrors whether one of its own fields calls {@code errored()} or {@code error()}
 * @param readsBatch whether one of its own fields depends on the batch that a message is in
 */
public record ComponentConfig(
        String name,
        String label,
        String path,
        ConfigLocation place,
        Object plan,
        List<ComponentConfig> processors,
        boolean readsErrors,
        boolean readsBatch) {
    /** The plan of a {@code resource} component. */
    public record Reference(String label) {}
}
